"""Runs, sweeps and experiments, and their result files."""
