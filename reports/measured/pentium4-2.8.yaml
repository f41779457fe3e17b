extends: pentium4
description: The Pentium 4 of InstLatx64's GenuineIntel0000F29_P4_Northwood, on its slower board
memory: {latency: 111 ns}
