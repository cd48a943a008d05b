"""The HTTP surface for agents and operators."""
