"""LCM ver. 3 (Uno, Kiyomi and Arimura): bitmaps, array lists and a complete prefix tree together."""

from costsim import Miner

from .search import Options, lcm

LCM = Miner(
    lcm,
    "Occurrence deliver on reduced databases, with a complete prefix tree",
    Options(),
    targets=("all", "closed", "maximal"),
    order="descending",
)
