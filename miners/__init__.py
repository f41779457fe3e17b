"""The built-in miners. They use only what `costsim` exports, as a user's miner does."""

from . import apriori, apriori_ap, eclat, lcm, nonordfp, sequences, td_fp, toppi

CPU_ITEMSET_MINERS = {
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
BUILT_IN = {
    **CPU_ITEMSET_MINERS,
    "apriori-ap": apriori_ap.APRIORI_AP,
    "toppi": toppi.TOPPI,
    "tfp": toppi.TFP,
    "apriori-all": sequences.APRIORI_ALL,
    "dpa": sequences.DPA,
}
