extends: athlon-xp
description: The Athlon XP of InstLatx64's AuthenticAMD0000680_K7_Thoroughbred
clock: 1.8 GHz
L2: {size: 256 KiB}
memory: {latency: 114 ns, bandwidth: 2.1 GB/s}   # the bandwidth is the peak of its 266 MT/s bus
