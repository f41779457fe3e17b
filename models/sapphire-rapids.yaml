# Sources. "Estimate" marks a value that none of them confirms.
#   [InstLat] github.com/InstLatx64/InstLatx64 at 087af2c, GenuineIntel00806F8_SapphireRapids_05: CPUID
#   [LLVM]    the Sapphire Rapids scheduling model in llvm/lib/Target/X86
#   [Chen]    github.com/jiegec/cpu, docs/golden_cove.d2 and docs/cbp.md
#   [Mess]    github.com/bsc-mem/Mess-Results, Systems/MN5/MN5-GPP
description: Intel Xeon Platinum 8480+ (Sapphire Rapids), 2.0 GHz, one core
clock: 2 GHz                  # [Mess]; without turbo

core:
  width: 6                    # [LLVM], [Chen]
  window: 512                 # [LLVM], [Chen]
  load_ports: 3               # [Chen]
  store_ports: 2              # [Chen]
  store_buffer: 112           # [Chen]
  forward_latency: 5          # estimate
  outstanding_misses: 16      # [Chen]
  mispredict_penalty: 17      # estimate; [LLVM] uses 14
  refill: 8                   # estimate: half the penalty
  multiply_latency: 3         # estimate
  divide_latency: 14          # estimate
  float_latency: 4            # estimate
  float_divide_latency: 14    # estimate

predictor:
  kind: tage                  # estimate
  entries: 2048               # estimate
  history: 194                # [Chen]: the chip keeps the path of 194 taken branches

L1:
  size: 48 KiB                # [InstLat]
  ways: 12                    # [InstLat]
  line: 64                    # [InstLat]
  latency: 5                  # [Chen]
  replacement: plru           # estimate
  write: back                 # estimate
  prefetch:                   # estimates, after the Xeon E5-1650
    kind: stride
    degree: 1
    distance: 2
    entries: 256
    threshold: 2 KiB
    page_limit: 4 KiB

L2:
  size: 2 MiB                 # [InstLat]
  ways: 16                    # [InstLat]
  line: 64                    # [InstLat]
  latency: 16                 # estimate; 15 on the client core [Chen]
  replacement: plru           # estimate
  inclusion: non-inclusive    # [InstLat]
  transfer: 2                 # estimate
  prefetch:                   # estimates, after the Xeon E5-1650
    kind: stream
    degree: 2
    distance: 20
    entries: 32
    threshold: 256
    page_limit: 4 KiB

L3:
  size: 105 MiB               # derived from [InstLat]: 1.875 MiB for each of 56 cores
  ways: 15                    # [InstLat]
  line: 64                    # [InstLat]
  latency: 33 ns              # estimate
  replacement: plru           # estimate
  inclusion: victim           # not inclusive by [InstLat]; that it holds victims is an estimate
  transfer: 4                 # estimate

TLB:
  entries: 96                 # [Chen], for loads
  ways: 6                     # [Chen]
  page: 4 KiB                 # the usual page of x86
  miss_latency: 30            # estimate

TLB2:
  entries: 2048               # [Chen], [InstLat]
  ways: 8                     # [Chen], [InstLat]
  latency: 7                  # estimate

memory:
  latency: 116 ns             # [Mess], idle
  bandwidth: 12 GB/s          # estimate for one core; the socket reads 241 [Mess]
