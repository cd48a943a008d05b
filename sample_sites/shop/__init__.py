"""A server-rendered shop, whose regions an operator declares in a rule file."""
