"""A Q-Model behind an API, reached through litellm."""
