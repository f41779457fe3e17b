"""td-fp-classic as a program with separately allocated nodes would have it, for paper.py."""

import numpy as np
from costsim.miners.fp_tree import ROOT
from costsim.miners.td_fp import NODE, Options, grow, link_all

from costsim import Miner, kernel

# Two more pointers, and the 8 bytes that malloc adds to a block of 24.
ALLOCATED = np.dtype([*NODE.descr, ("child", np.int32), ("sibling", np.int32), ("overhead", np.int64)])


@kernel(phase="build", checked=False)
def insert_all(db):
    """Insert the transactions as they come, searching each node's list of children."""
    nodes = np.empty(len(db.transactions.values) + 1, ALLOCATED)
    nodes[ROOT]["child"] = ROOT
    size = ROOT + 1
    for tid in range(db.transaction_count()):
        parent = ROOT
        for item in db.transaction(tid):
            last, address = ROOT, nodes[parent]["child"]
            while address != ROOT and nodes[address]["item"] != item:
                last, address = address, nodes[address]["sibling"]
            if address == ROOT:
                address, new = size, nodes[size]
                size += 1
                new["item"], new["parent"], new["count"], new["child"], new["sibling"] = item, parent, 0, ROOT, ROOT
                if last == ROOT:
                    nodes[parent]["child"] = address
                else:
                    nodes[last]["sibling"] = address
            nodes[address]["count"] += 1
            parent = address
    return nodes[:size], link_all(nodes[:size], db.item_count())


@kernel
def allocated(db, support, out, options):
    nodes, header = insert_all(db)
    grow(nodes, header, support, out, options)


MINER = Miner(allocated, "Top-down FP-growth on allocated nodes", Options(), order="descending")
