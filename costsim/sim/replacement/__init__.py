"""Replacement policies, one to a file."""
