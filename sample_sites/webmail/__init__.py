"""A client-rendered webmail, whose owner marks regions in the page and masks its JSON."""
