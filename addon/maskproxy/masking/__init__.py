"""Pure functions: bytes and rules in, bytes and regions out."""
