"""A kernel that is no miner."""

import numpy as np

import costsim


@costsim.kernel
def total(values, order):
    result = 0
    for place in order:
        result += values[place]
    return result


def gather(scale):
    values = np.arange(int(1_000_000 * scale))
    return values, values * 4099 % len(values)
