# Sources. "Estimate" marks a value that none of them confirms.
#   [Intel]   IA-32 Intel Architecture Optimization Reference Manual, 248966-013, by page
#   [InstLat] github.com/InstLatx64/InstLatx64 at 087af2c, GenuineIntel0000F29_P4_Northwood: CPUID, memory latency
#   [Racz]    Rácz, Bodon and Schmidt-Thieme, On Benchmarking Frequent Itemset Mining Algorithms, OSDM 2005
#   [Mitac]   Mitac 8575 service manual, p. 12
#   [Clemson] people.computing.clemson.edu/~mark/330/colwell/case_pentium4.html
description: Intel Pentium 4 (Northwood), 2.8 GHz, dual-channel DDR-400
clock: 2.8 GHz                # [InstLat]

core:
  width: 3                    # [Racz] Figure 7 retires at most 3 uops a tick
  window: 126                 # [Mitac]
  load_ports: 1               # [Intel] 1-24
  store_ports: 1              # [Intel] 1-24
  store_buffer: 24            # [Intel] 1-24
  forward_latency: 4          # estimate
  outstanding_misses: 4       # [Intel] 1-25
  mispredict_penalty: 24      # estimate; the pipeline has 20 stages
  refill: 12                  # estimate: half the penalty
  multiply_latency: 14        # estimate
  divide_latency: 60          # estimate
  float_latency: 5            # estimate
  float_divide_latency: 38    # estimate

predictor:
  kind: gshare                # global history [Clemson]; the indexing is an estimate
  entries: 4096               # estimate
  history: 12                 # estimate: all that 4,096 entries hold; the chip is thought to keep 16 bits

L1:
  size: 8 KiB                 # [Intel] 1-20
  ways: 4                     # [Intel] 1-20
  line: 64                    # [Intel] 1-20
  latency: 2                  # [Intel] 1-20, [InstLat]
  replacement: plru           # [Intel] 1-20
  write: through              # [Intel] 1-20
  write_allocate: false       # estimate
  combining_buffers: 6        # estimate

L2:
  size: 512 KiB               # [Intel] 1-20
  ways: 8                     # [Intel] 1-20
  line: 64                    # [Intel] 1-20
  latency: 18                 # measured [InstLat]; [Intel] says 7
  replacement: plru           # [Intel] 1-20
  write: back                 # [Intel] 1-20
  inclusion: non-inclusive    # [Intel] 1-20
  paired: true                # [Intel] 1-20: a read miss fetches both halves of 128 bytes
  transfer: 2                 # estimate: 32 bytes a tick
  prefetch:
    kind: stream              # [Intel] 1-23, 6-5
    degree: 2                 # estimate: one pair of lines
    distance: 4               # [Intel] 6-4: 256 bytes ahead
    entries: 8                # [Intel] 6-5
    threshold: 64             # estimate: [Intel] 6-19 says it helps below half its trigger distance, taken as 256
    page_limit: 4 KiB         # [Intel] 6-5

TLB:
  entries: 64                 # [InstLat]; that it is fully associative is an estimate
  page: 4 KiB                 # the usual page of x86
  miss_latency: 45            # derived from [InstLat]: 35 to 50 when the walk hits L2

memory:
  latency: 80 ns              # estimate: 75 to 90 on a good dual-channel board; [InstLat] has 111 on an unknown one
  bandwidth: 6.4 GB/s         # the peak of the 800 MT/s, 8-byte bus
