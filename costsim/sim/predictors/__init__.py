"""Branch predictors, one to a file.

Each file has:

    mispredicts(state, key, history, outcome)   a kernel: predict, learn the outcome, and say if it was a surprise
    set_up(state, model, addresses)             prepare the tables, and give the key of each branch's address

An outcome is true when control goes into the body of the `if` or the loop. Predictors that share a kernel share
compiled code.
"""

from typing import Any

from costsim.sim.predictors import bimodal, concatenated, gshare, static, tage

PREDICTORS: dict[str, Any] = {
    "static": static,
    "bimodal": bimodal,
    "gshare": gshare,
    "concatenated": concatenated,
    "tage": tage,
}
