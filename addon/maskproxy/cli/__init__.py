"""The `maskproxy` command."""
