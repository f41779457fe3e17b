"""The built-in machine models."""
