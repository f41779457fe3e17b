# Sources. "Estimate" marks a value that none of them confirms.
#   [AMD]     Software Optimization Guide for AMD64 Processors, 25112 revision 3.06, by page
#   [InstLat] github.com/InstLatx64/InstLatx64 at 087af2c, AuthenticAMD0020FF0_K8_Venice: CPUID, memory latency
description: AMD Athlon 64 3200+ (Venice), 2.0 GHz, dual-channel DDR-400
clock: 2 GHz                  # [InstLat]

core:
  width: 3                    # [AMD] 256
  window: 72                  # estimate: as on the Athlon XP
  load_ports: 2               # [AMD] 259: two accesses a tick, in any mix
  store_ports: 2              # [AMD] 259
  store_buffer: 32            # [AMD] 259: the second of two queues shared with loads
  forward_latency: 4          # estimate
  outstanding_misses: 8       # [AMD] 109
  mispredict_penalty: 12      # estimate; at least 10 by [AMD] 253
  refill: 6                   # estimate: half the penalty
  multiply_latency: 4         # estimate
  divide_latency: 42          # estimate
  float_latency: 4            # estimate
  float_divide_latency: 20    # estimate

predictor:
  kind: concatenated          # [AMD] 253
  entries: 16384              # [AMD] 253
  history: 8                  # [AMD] 253

L1:
  size: 64 KiB                # [AMD] 256, [InstLat]
  ways: 2                     # [AMD] 256
  line: 64                    # [AMD] 256
  latency: 3                  # [InstLat]
  replacement: lru            # estimate
  write: back                 # estimate
  write_allocate: true        # estimate

L2:
  size: 512 KiB               # [InstLat]
  ways: 16                    # [InstLat]
  line: 64                    # [InstLat]
  latency: 17                 # [InstLat], sustained; 12 at best
  replacement: plru           # estimate
  inclusion: victim           # [AMD] 259
  transfer: 4                 # estimate: 16 bytes a tick
  prefetch:
    kind: stream              # [AMD] 105
    degree: 1                 # [AMD] 105: lines n and n + 1 fetch line n + 3
    distance: 2               # [AMD] 105
    entries: 8                # estimate
    threshold: 64             # [AMD] 105, [InstLat]: a skipped line defeats it
    page_limit: 4 KiB         # estimate

TLB:
  entries: 32                 # [InstLat], fully associative
  page: 4 KiB                 # the usual page of x86
  miss_latency: 40            # derived from [InstLat]: 151 ticks in random order against 111

TLB2:
  entries: 512                # [InstLat]
  ways: 4                     # [InstLat]
  latency: 5                  # estimate

memory:
  latency: 55 ns              # [InstLat]
  bandwidth: 6.4 GB/s         # estimate: the peak of two DDR-400 channels
