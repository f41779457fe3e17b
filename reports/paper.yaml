description: The task of Figure 7 in "On Benchmarking Frequent Itemset Mining Algorithms", on 53% of its data
datasets:
  - path: BMS-POS-275k.dat.gz
    supports: 570
miners: [nonordfp-dense, nonordfp-sparse, td-fp-classic, apriori, eclat-cover, eclat-diffset, td-fp-compact]
machines: [pentium4]
