# Sources. "Estimate" marks a value that none of them confirms.
#   [InstLat] github.com/InstLatx64/InstLatx64 at 087af2c, GenuineIntel00206D7_SandyBridgeE_00: CPUID and memory
#             latency of the Core i7-3930K, which stands in for this chip (6 cores, 3.2 GHz, 12 MB)
#   [LLVM]    the Sandy Bridge scheduling model in llvm/lib/Target/X86
#   [Downs]   travisdowns.github.io, "Performance speed limits" (2019-06-11)
#   [Kern]    github.com/RRZE-HPC/kerncraft, examples/machine-files/SandyBridgeEP_E5-2680.yml
#   [Intel]   Intel's optimization reference manual on data prefetching, as quoted by others
#   [7-cpu]   7-cpu.com/cpu/IvyBridge.html
description: Intel Xeon E5-1650 (Sandy Bridge-EP), 3.2 GHz, one core of six
clock: 3.2 GHz                # [InstLat]; without turbo

core:
  width: 4                    # [LLVM]
  window: 168                 # [LLVM], [Downs]
  load_ports: 2               # [Downs]
  store_ports: 1              # [Downs]
  store_buffer: 36            # [Downs]
  forward_latency: 5          # estimate
  outstanding_misses: 10      # estimate
  mispredict_penalty: 16      # [LLVM]
  refill: 8                   # estimate: half the penalty
  multiply_latency: 3         # estimate
  divide_latency: 40          # estimate
  float_latency: 4            # estimate: 3 to add, 5 to multiply
  float_divide_latency: 20    # estimate

predictor:
  kind: tage                  # estimate: the design is undisclosed
  entries: 1024               # estimate
  history: 64                 # estimate

L1:
  size: 32 KiB                # [InstLat]
  ways: 8                     # [InstLat]
  line: 64                    # [InstLat]
  latency: 4                  # [InstLat]
  replacement: plru           # estimate
  write: back                 # [Kern]
  write_allocate: true        # [Kern]
  prefetch:
    kind: stride              # [Intel]: by instruction. Its next-line prefetcher is left out
    degree: 1                 # estimate
    distance: 1               # estimate
    entries: 256              # estimate
    threshold: 2 KiB          # [Intel]
    page_limit: 4 KiB         # [Intel]

L2:
  size: 256 KiB               # [InstLat]
  ways: 8                     # [InstLat]
  line: 64                    # [InstLat]
  latency: 12                 # [InstLat]
  replacement: plru           # estimate
  inclusion: non-inclusive    # [Kern]
  transfer: 2                 # [Kern]: 32 bytes a tick
  prefetch:
    kind: stream              # [Intel]
    degree: 2                 # [Intel]
    distance: 20              # [Intel], its furthest
    entries: 32               # [Intel]
    threshold: 128            # estimate; in [InstLat] a stride of 128 bytes gains much and one of 256 little
    page_limit: 4 KiB         # [Intel]

L3:
  size: 12 MiB                # [InstLat]
  ways: 16                    # [InstLat]
  line: 64                    # [InstLat]
  latency: 36                 # derived from [InstLat]: 41 to 45, less 7 for the TLB
  replacement: plru           # [7-cpu], for the next generation
  inclusion: inclusive        # [InstLat]
  paired: true                # [Intel]: pairs of lines are completed (into L2 on the chip)
  transfer: 2                 # estimate: 32 bytes a tick

TLB:
  entries: 64                 # [InstLat]
  ways: 4                     # [InstLat]
  page: 4 KiB                 # the usual page of x86
  miss_latency: 17            # derived from [InstLat]: a cached walk takes 10 more than a hit in TLB2

TLB2:
  entries: 512                # [InstLat]
  ways: 4                     # [InstLat]
  latency: 7                  # derived from [InstLat]

memory:
  latency: 75 ns              # [InstLat]
  bandwidth: 12.3 GB/s        # [Kern]: what one core of an E5-2680 can load; four channels peak at 42.7
