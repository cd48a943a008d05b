"""A server-rendered bank, whose operator has every payment held for confirmation."""
