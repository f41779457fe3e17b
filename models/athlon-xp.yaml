# Sources. "Estimate" marks a value that none of them confirms.
#   [AMD]     AMD Athlon Processor x86 Code Optimization Guide, 22007E, by page
#   [InstLat] github.com/InstLatx64/InstLatx64 at 087af2c: CPUID of AuthenticAMD00006A0_K7_Barton, and
#             memory latency of its 256 KB sibling, AuthenticAMD0000680_K7_Thoroughbred
#   [Anand]   anandtech.com/show/766/5
#   [Chips]   chipsandcheese.com/2022/07/28/amds-athlon-64-getting-the-basics-right/
description: AMD Athlon XP 3200+ (Barton), 2.2 GHz, DDR-400
clock: 2.2 GHz                # estimate

core:
  width: 3                    # [AMD] 131
  window: 72                  # [AMD] 131
  load_ports: 2               # estimate: as on the Athlon 64
  store_ports: 2              # estimate: as on the Athlon 64
  store_buffer: 32            # estimate: the larger part of a 44-entry queue shared with loads
  forward_latency: 4          # estimate
  outstanding_misses: 8       # estimate
  mispredict_penalty: 10      # [AMD] 132, a lower bound
  refill: 5                   # estimate: half the penalty
  multiply_latency: 4         # estimate
  divide_latency: 40          # estimate
  float_latency: 4            # estimate
  float_divide_latency: 20    # estimate

predictor:
  kind: concatenated          # two-level and global [Chips]; the indexing is an estimate
  entries: 4096               # [Chips]
  history: 8                  # estimate

L1:
  size: 64 KiB                # [InstLat]
  ways: 2                     # [InstLat]
  line: 64                    # [InstLat]
  latency: 3                  # [InstLat]
  replacement: lru            # estimate
  write: back                 # estimate
  write_allocate: true        # estimate

L2:
  size: 512 KiB               # [InstLat]
  ways: 16                    # [InstLat]
  line: 64                    # [InstLat]
  latency: 20                 # [InstLat], for back-to-back loads; 11 at best
  replacement: plru           # estimate
  inclusion: victim           # [Anand]
  transfer: 8                 # estimate: 8 bytes a tick
  prefetch:
    kind: stream              # sequential [Anand], and weak [InstLat]
    degree: 1                 # estimate
    distance: 1               # estimate
    entries: 4                # estimate
    threshold: 64             # [InstLat]: a stride of 128 bytes gets no help
    page_limit: 4 KiB         # estimate

TLB:
  entries: 32                 # [InstLat], fully associative
  page: 4 KiB                 # the usual page of x86
  miss_latency: 25            # estimate

TLB2:
  entries: 256                # [InstLat], [AMD] 139
  ways: 4                     # [InstLat]
  latency: 5                  # estimate

memory:
  latency: 92 ns              # estimate: 85 to 100 on nForce2; [InstLat] has 114 on an older system
  bandwidth: 3.2 GB/s         # estimate: the peak of a 400 MT/s, 8-byte bus
