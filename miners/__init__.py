"""The built-in miners. They use only what `costsim` exports, as a user's miner does."""

from . import apriori, eclat, lcm, nonordfp, td_fp

BUILT_IN = {
    "apriori": apriori.APRIORI,
    "eclat-cover": eclat.COVER,
    "eclat-diffset": eclat.DIFFSET,
    "eclat-bitset": eclat.BITSET,
    "nonordfp-dense": nonordfp.DENSE,
    "nonordfp-sparse": nonordfp.SPARSE,
    "td-fp-classic": td_fp.CLASSIC,
    "td-fp-compact": td_fp.COMPACT,
    "lcm": lcm.LCM,
}
