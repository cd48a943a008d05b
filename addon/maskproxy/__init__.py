"""A proxy that hides the untrusted parts of web pages from AI agents."""
