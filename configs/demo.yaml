description: Three miners on the Pentium 4; what `costsim demo` runs
datasets:
  - generate: {transactions: 20000, length: 10, pattern_length: 4}
supports: 0.25%
miners: [eclat-cover, nonordfp-sparse, td-fp-classic]
