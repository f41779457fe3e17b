extends: zen3
description: The Milan virtual machine of uarch-bench's results/zen3-clock.txt
TLB: {page: 2 MiB}         # estimate: uarch-bench is thought to get huge pages
