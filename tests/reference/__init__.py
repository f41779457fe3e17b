"""A naive simulator, written for clarity: lists and dicts, real PLRU bits, no rings, hints or rolling hashes."""
