description: How much each miner gains from a larger L2; each miner executes once for all sizes
datasets:
  - generate: {transactions: 100000, length: 10, pattern_length: 4}
supports: 0.25%
miners: [eclat-cover, nonordfp-sparse, td-fp-classic, td-fp-compact]
sweeps:
  - L2.size: 64KiB..32MiB
