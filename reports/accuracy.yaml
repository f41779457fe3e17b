description: The miners on six public datasets, for setting a calibrated model beside native times
datasets:
  - {path: BMS-POS-275k.dat.gz, supports: 5000}
  - {path: BMS-WebView-1.dat.gz, supports: 60}
  - {path: chess.dat.gz, supports: 2500}
  - {path: mushroom.dat.gz, supports: 2000}
  - {path: retail.dat.gz, supports: 300}
  - {path: T10I4D100K.dat.gz, supports: 2000}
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
