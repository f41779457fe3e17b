description: The figure in the README; `make figures` draws it
datasets:
  - generate: {transactions: 20000, length: 10, pattern_length: 4}
supports: 0.25%
miners: [apriori, "eclat-cover:pairs=on", nonordfp-sparse, td-fp-classic]
