extends: xeon-e5-1650
description: The eight-core Xeon of InstLatx64's GenuineIntel00206D5_SandyBridgeEP
L3: {size: 20 MiB, ways: 20}
memory: {latency: 78 ns}   # its clock under load is unknown, and is taken to be the E5-1650's
