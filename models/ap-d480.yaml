# Sources. "Estimate" marks a value that they do not confirm.
#   [Wang] Wang, Qi, Fox, Stan and Skadron, "Association rule mining with the Micron Automata Processor",
#          the slides of their talk at IPDPS 2015
description: A board of 48 Micron D480 Automata Processors, in a Xeon E5-1650; for apriori-ap
host: xeon-e5-1650            # [Wang]
chips: 48                     # [Wang]

chip:
  stes: 49152                 # [Wang]
  counters: 768               # [Wang]
  regions: 6                  # estimate: output regions, each with its own report vector

macro:
  items_8bit: 40              # [Wang]
  items_16bit: 24             # [Wang]

symbol_time: 7.5 ns           # [Wang]
symbol_replacement: 45 ms     # [Wang]: the whole board
reconfiguration: 50 ms        # [Wang]: routing and symbols, without the time to compile them
report_cycles: 40             # estimate: symbol times to read out one report vector

base_node: 50 nm              # estimate: the process that the values above are for
node: 50 nm
