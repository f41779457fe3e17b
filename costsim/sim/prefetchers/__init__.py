"""Prefetchers, one to a file."""
