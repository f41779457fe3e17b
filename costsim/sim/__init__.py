"""The simulator. It knows nothing of miners or files."""
