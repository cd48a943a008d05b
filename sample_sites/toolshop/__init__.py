"""A shop that offers agents WebMCP tools, and loads a hostile advertising script."""
