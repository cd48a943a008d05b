"""A client-rendered booking site, declared by an operator's rule file."""
