description: Four families of miners, on sparse and dense baskets, on a machine of 2003 and one of 2012
datasets:
  - generate: {transactions: 20000, length: 10, pattern_length: 4}
    supports: 0.25%
  - generate: {transactions: 5000, length: 20, pattern_length: 6, items: 100, patterns: 200}
    supports: 4%
miners: [eclat-cover, nonordfp-sparse, td-fp-classic, lcm]
machines: [pentium4, xeon-e5-1650]
