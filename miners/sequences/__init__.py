"""Miners of sequences of itemsets."""

from costsim import ListingMiner

from . import dpa
from .apriori_all import apriori_all

APRIORI_ALL = ListingMiner(apriori_all, "Sequences of itemsets, level by level", targets=("all", "maximal"))
DPA = ListingMiner(
    dpa.dpa,
    "Sequences, by apriori-all on partitions of the customers",
    dpa.Options(),
    targets=("all", "maximal"),
    settle=dpa.settle,
    spread=dpa.spread_dpa,
    approximate_with="beta",
)
