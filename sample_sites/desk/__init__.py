"""A server-rendered support desk, whose rules leave the signed-in helper's own words visible."""
