# Cachegrind's rules, for comparing miss counts with it. Cachegrind has no notion of time, so every value
# outside the caches' geometry and rules is an estimate, for a plain core of about 3 GHz.
description: Cachegrind's two levels of LRU cache, with no prefetcher and no TLB
clock: 3 GHz
trace_rules: cachegrind

core:
  width: 4
  window: 192
  load_ports: 2
  store_ports: 1
  store_buffer: 42
  forward_latency: 5
  outstanding_misses: 10
  mispredict_penalty: 16
  refill: 8
  multiply_latency: 3
  divide_latency: 30
  float_latency: 4
  float_divide_latency: 15

predictor:
  kind: concatenated          # Cachegrind's manual: 16,384 two-bit counters, by address and recent outcomes
  entries: 16384
  history: 7                  # estimate

# Cachegrind takes its geometry from the host; set these to match its --I1, --D1 and --LL.
L1I: {size: 32 KiB, ways: 8, line: 64}
L1: {size: 32 KiB, ways: 8, line: 64, latency: 4, replacement: lru, write_allocate: true}
L2: {size: 8 MiB, ways: 16, line: 64, latency: 30, replacement: lru, write_allocate: true}

memory:
  latency: 80 ns
  bandwidth: 12.8 GB/s
