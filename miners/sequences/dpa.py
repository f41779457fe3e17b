"""Data Partitioning Apriori (Robertson, Geva and Kelly): mine parts of the customers apart, then combine."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple

import numpy as np

from costsim import Array, Customers, Dataset, InputError, Listing, Workers, kernel

from .apriori_all import find_sequences
from .counting import count_sequences, transform
from .found import Found, list_sequences
from .tree import Tree, bare_tree, subtree, union

USUAL_PARTITIONS = 8
USUAL_SUPPORT = 25  # in a partition; much below it, chance alone makes sequences frequent there


class Options(NamedTuple):
    partitions: Annotated[int, range(1 << 20), "how many parts; 0 takes up to 8, as the support allows"] = 0
    beta: Annotated[float, "approximate: keep what this share of the parts find; 0 counts again, exactly"] = 0.0
    placement: Annotated[Literal["part", "whole"], "on a cluster: send each part, or keep all on each worker"] = "part"


class Plan(NamedTuple):
    partitions: int
    votes: int  # that a sequence needs, or 0 for a second pass
    placement: str


def settle(options: Options, support: int, data: Dataset) -> Plan:
    customers = data.transactions
    if not 0 <= options.beta <= 1:
        raise InputError(f"dpa: beta is a share from 0 to 1, such as 0.6, not {options.beta:g}")
    # The smallest partition must hold more than customers / support.
    most = max(1, customers // (customers // support + 1))
    partitions = options.partitions or max(1, min(USUAL_PARTITIONS, support // USUAL_SUPPORT, most))
    if partitions > most:
        raise InputError(
            f"dpa: with {partitions:,} partitions of {customers:,} customers at support {support:,}, one customer "
            f"would make a sequence frequent in its partition. Use at most partitions={most}, or raise the support"
        )
    return Plan(partitions, math.ceil(Fraction(str(options.beta)) * partitions), options.placement)


@kernel(inline=True)
def partition(index: int, partitions: int, customers: int, support: int) -> tuple[int, int, int]:
    """A partition's range of customers, and its share of the support. What is frequent is so in some partition."""
    low, high = index * customers // partitions, (index + 1) * customers // partitions
    return low, high, (min(support, customers + 1) * (high - low) + customers - 1) // customers


class Ballot(NamedTuple):
    """All that some partitions found. Supports are summed over those that voted for the sequence."""

    found: Found
    votes: Array


@kernel(phase="combine")
def empty_ballot() -> Ballot:
    return Ballot(Found(bare_tree(), bare_tree(), 0), np.zeros(1, np.int32))


@kernel(checked=False)
def _relabelled(tree: Tree, numbers: Array) -> Tree:
    labels = np.empty_like(tree.labels)
    for node, label in enumerate(tree.labels):
        labels[node] = numbers[label]
    return tree._replace(labels=labels)


@kernel(phase="combine", checked=False)
def cast_vote(ballot: Ballot, new: Found) -> Ballot:
    old = ballot.found
    itemsets, old_sets, new_sets = union(old.itemsets, new.itemsets)
    sequences, olds, news = union(_relabelled(old.sequences, old_sets), _relabelled(new.sequences, new_sets))
    votes = np.zeros(sequences.size(), np.int32)
    for before, node in enumerate(olds):
        votes[node] = ballot.votes[before]
    for node in news:
        votes[node] += 1
    return Ballot(Found(itemsets, sequences, old.candidates + new.candidates), votes)


@kernel
def recount(customers: Customers, found: Found) -> Array:
    return count_sequences(found.sequences, transform(customers, found.itemsets))


@kernel(phase="combine")
def elect(found: Found, scores: Array, least: int, target: str) -> Listing:
    return list_sequences(found._replace(sequences=subtree(found.sequences, scores, least)), target)


@kernel(phase="combine")
def dpa(customers: Customers, support: int, target: str, plan: Plan) -> Listing:
    """One worker takes the partitions in turn."""
    ballot = empty_ballot()
    for index in range(plan.partitions):
        low, high, share = partition(index, plan.partitions, customers.length(), support)
        ballot = cast_vote(ballot, find_sequences(customers.part(low, high), share))
    found = ballot.found
    if plan.votes > 0:
        return elect(found, ballot.votes, plan.votes, target)
    found.sequences.supports[:] = recount(customers, found)
    return elect(found, found.sequences.supports, support, target)


def hold_ballot(customers: Customers, support: int, plan: Plan, workers: Workers) -> Ballot:
    parts = [(low, high, (share,)) for low, high, share in _partitions(plan, customers, support)]
    ballot = empty_ballot()
    for found in workers.map_parts(find_sequences, customers, parts, plan.placement):
        ballot = cast_vote(ballot, found)
    return ballot


def spread_dpa(customers: Customers, support: int, target: str, plan: Plan, workers: Workers) -> Listing:
    """Each partition is a job, in both passes."""
    found, votes = hold_ballot(customers, support, plan, workers)
    if plan.votes > 0:
        return elect(found, votes, plan.votes, target)
    parts = [(low, high, (found,)) for low, high, _ in _partitions(plan, customers, support)]
    found.sequences.supports[:] = sum(workers.map_parts(recount, customers, parts, plan.placement))
    return elect(found, found.sequences.supports, support, target)


def _partitions(plan: Plan, customers: Customers, support: int) -> Iterable[tuple[int, int, int]]:
    return (partition(index, plan.partitions, customers.length(), support) for index in range(plan.partitions))
