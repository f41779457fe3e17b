description: The miners on nine public datasets, for setting a calibrated model beside native times
datasets:
  - {path: BMS-POS-275k.dat.gz, supports: 5000}
  - {path: BMS-WebView-1.dat.gz, supports: 60}
  - {path: chess.dat.gz, supports: 2500}
  - {path: mushroom.dat.gz, supports: 2000}
  - {path: retail.dat.gz, supports: 300}
  - {path: T10I4D100K.dat.gz, supports: 2000}
  # These were not looked at while the cost rules and the microbenchmarks were written.
  - {path: connect.dat.gz, supports: 64000}
  - {path: pumsb.dat.gz, supports: 46000}
  - {path: groceries.csv.gz, supports: 10}
miners:
  - apriori
  - eclat-cover
  - eclat-diffset
  - eclat-bitset
  - nonordfp-dense
  - nonordfp-sparse
  - td-fp-classic
  - td-fp-compact
  - lcm
