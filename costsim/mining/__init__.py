"""What every miner shares: recoding, output, limits, options and the registry."""
