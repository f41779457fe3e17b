"""The built-in miners. They use only what `costsim` exports, as a user's miner does."""

from costsim.miners import eclat

BUILT_IN = {
    "eclat-cover": eclat.COVER,
    "eclat-diffset": eclat.DIFFSET,
    "eclat-bitset": eclat.BITSET,
}
