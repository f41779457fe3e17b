"""The built-in miners."""
