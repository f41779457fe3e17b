"""What all miners share: the registry, recoding and the pattern writers."""
