"""Typed questions about regions, answered by a model that has no tools."""
