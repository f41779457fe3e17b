extends: xeon-e5-1650
description: The Core i7 of InstLatx64's GenuineIntel00206D7_SandyBridgeE
memory: {latency: 75 ns}
