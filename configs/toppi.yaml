description: TopPI with and without its two contributions, and its baseline, on rare items and on common ones
datasets:
  - generate: {transactions: 10000, length: 10, pattern_length: 4, items: 10000, patterns: 5000}
  - generate: {transactions: 5000, length: 10, pattern_length: 4, items: 500, patterns: 500}
miners:
  - toppi
  - toppi:threshold=fixed
  - toppi:shortcut=off
  - toppi:threshold=fixed,shortcut=off
  - toppi:layout=tables
  - tfp
machines: xeon-e5-1650
sweeps:
  - k: [10, 50]
