description: The experiments of Wang et al.'s slides on the Automata Processor, at supports that a CPU can be simulated at
datasets:
  - {path: pumsb.dat.gz, supports: [90%, 85%, 80%]}
  - generate: {transactions: 10000, length: 40, pattern_length: 15, items: 100, seed: 1}
    supports: [20%, 15%, 10%]
  - generate: {transactions: 500000, length: 40, pattern_length: 15, items: 100, seed: 1}
    supports: 20%
  - generate: {transactions: 10000, length: 100, pattern_length: 25, items: 200, seed: 1}
    supports: [52%, 30%, 28%]
  - generate: {transactions: 100000, length: 100, pattern_length: 25, items: 200, seed: 1}
    supports: 52%
  - generate: {transactions: 1000000, length: 100, pattern_length: 25, items: 200, seed: 1}
    supports: 52%
  - generate: {transactions: 100000, length: 10, pattern_length: 4, items: 1000, seed: 1}   # sparse; not in the slides
    supports: 0.5%
miners: [apriori-ap, apriori, eclat-bitset]
machines: [ap-d480, xeon-e5-1650]
sweeps:
  - {}
  - symbol_replacement: [0ms, 1ms, 5ms, 15ms]
  - node: [32nm, 28nm]
  - {L3.size: 2MiB, memory.bandwidth: 7.1GB/s}   # one core's sixth of the L3, and of four channels' 42.7 GB/s
