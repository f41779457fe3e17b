# Sources. "Estimate" marks a value that none of them confirms.
#   [InstLat] github.com/InstLatx64/InstLatx64 at 087af2c: CPUID of AuthenticAMD0A00F11_K19_Milan_02, and
#             memory latency of the desktop chip, AuthenticAMD0A20F10_K19_Vermeer2
#   [LLVM]    llvm/lib/Target/X86/X86ScheduleZnver3.td
#   [uarch]   github.com/travisdowns/uarch-bench, results/zen3-clock.txt
#   [Chen]    github.com/jiegec/cpu, docs/zen3.d2
#   [AMD]     AMD publication 56665 on prefetchers, as quoted by others
description: AMD EPYC 7763 (Zen 3), 2.45 GHz, one core
clock: 2.45 GHz               # [InstLat]; without boost

core:
  width: 6                    # [LLVM]
  window: 256                 # [LLVM]
  load_ports: 3               # [LLVM]
  store_ports: 2              # [LLVM]
  store_buffer: 64            # [LLVM]
  forward_latency: 4          # estimate
  outstanding_misses: 24      # estimate
  mispredict_penalty: 13      # [LLVM]
  refill: 6                   # estimate: half the penalty
  multiply_latency: 3         # estimate
  divide_latency: 14          # estimate
  float_latency: 3            # estimate
  float_divide_latency: 13    # estimate

predictor:
  kind: tage                  # estimate
  entries: 2048               # estimate: the sizes are undisclosed
  history: 128                # estimate

L1:
  size: 32 KiB                # [InstLat]
  ways: 8                     # [InstLat]
  line: 64                    # [InstLat]
  latency: 4                  # [uarch]
  replacement: plru           # estimate
  write: back                 # estimate
  prefetch:
    kind: stride              # [AMD]. Its stream and region prefetchers are left out
    degree: 1                 # estimate
    distance: 4               # estimate
    entries: 64               # estimate
    threshold: 2 KiB          # estimate
    page_limit: 4 KiB         # estimate

L2:
  size: 512 KiB               # [InstLat]
  ways: 8                     # [InstLat]
  line: 64                    # [InstLat]
  latency: 12                 # [uarch]
  replacement: plru           # estimate
  inclusion: inclusive        # [InstLat]
  transfer: 2                 # [uarch]: 32 bytes a tick
  prefetch:
    kind: stream              # [AMD]
    degree: 2                 # estimate
    distance: 24              # estimate
    entries: 32               # estimate
    threshold: 256            # estimate; in [InstLat] a stride of 256 bytes still gains much
    page_limit: 4 KiB         # estimate

L3:
  size: 32 MiB                # [InstLat]: the part that eight cores share
  ways: 16                    # [InstLat]
  line: 64                    # [InstLat]
  latency: 46                 # [Chen]; 43 in [uarch]
  replacement: plru           # estimate
  inclusion: victim           # not inclusive by [InstLat]; that it holds victims is an estimate
  transfer: 2                 # estimate: 32 bytes a tick

TLB:
  entries: 64                 # [InstLat], fully associative
  page: 4 KiB                 # the usual page of x86
  miss_latency: 30            # estimate

TLB2:
  entries: 2048               # [InstLat]
  ways: 8                     # [InstLat]
  latency: 7                  # estimate

memory:
  latency: 105 ns             # estimate: 100 to 115
  bandwidth: 25 GB/s          # estimate for one core; eight DDR4-3200 channels peak at 204.8
