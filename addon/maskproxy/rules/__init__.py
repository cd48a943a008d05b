"""The rule model, and which rules apply to a URL."""
