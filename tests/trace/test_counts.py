"""The rewriter's loads, stores and branches, against those of the plain Python run."""

import ast
import inspect
from collections import Counter
from typing import ClassVar

import numpy as np
import pytest

import costsim
from costsim import kernel


class Counting(np.ndarray):
    counts: ClassVar = Counter()

    def __getitem__(self, index):
        item = super().__getitem__(index)
        self.counts["loads"] += not isinstance(item, np.ndarray)
        return item

    def __setitem__(self, index, value):
        self.counts["stores"] += np.size(np.asarray(self)[index])
        super().__setitem__(index, value)

    def __iter__(self):
        return (self[i] for i in range(len(self)))


def count_test(value):
    Counting.counts["branches"] += 1
    return value


def count_loop(items):
    yield from map(count_test, items)
    count_test(None)


class CountBranches(ast.NodeTransformer):
    def wrap(self, node, name="count_test"):
        if isinstance(node, ast.BoolOp):
            return ast.BoolOp(node.op, [self.wrap(value) for value in node.values])
        return ast.Call(ast.Name(name, ast.Load()), [self.visit(node)], [])

    def visit_If(self, node):
        test, node.test = node.test, ast.Constant(0)
        self.generic_visit(node)
        node.test = self.wrap(test)
        return node

    visit_While = visit_IfExp = visit_If

    def visit_For(self, node):
        self.generic_visit(node)
        node.iter = self.wrap(node.iter, "count_loop")
        return node


def count_plainly(function, *args):
    tree = CountBranches().visit(ast.parse(inspect.getsource(function.function)))
    tree.body[0].decorator_list = []
    names = {"count_test": count_test, "count_loop": count_loop}
    exec(compile(ast.fix_missing_locations(tree), "<counted>", "exec"), names)
    Counting.counts.clear()
    names[function.__name__](*(arg.copy().view(Counting) if isinstance(arg, np.ndarray) else arg for arg in args))
    return Counting.counts


@kernel
def intersect(left, right, out):
    i = j = size = 0
    while i < len(left) and j < len(right):
        a, b = left[i], right[j]
        if a < b:
            i += 1
        elif a > b:
            j += 1
        else:
            out[size] = a
            size += 1
            i += 1
            j += 1
    return size


@kernel
def quicksort(a):
    if len(a) < 2:
        return
    pivot, low = a[-1], 0
    for i in range(len(a) - 1):
        if a[i] < pivot:
            a[i], a[low] = a[low], a[i]
            low += 1
    a[-1], a[low] = a[low], pivot
    quicksort(a[:low])
    quicksort(a[low + 1 :])


@kernel
def smooth(grid, totals):
    for i, row in enumerate(grid):
        for value in row[1:]:
            if value % 2 or not grid[i, 0] > 10:
                continue
            totals[i] += max(value, 5) if value > 20 else totals[0]
            if totals[i] > 90:
                break


random = np.random.default_rng(1)
CASES = [
    (
        intersect,
        np.unique(random.integers(0, 500, 200)),
        np.unique(random.integers(0, 500, 200)),
        np.zeros(200, int),
    ),
    (quicksort, random.integers(0, 1000, 300)),
    (smooth, random.integers(0, 50, (20, 15)), np.zeros(20, int)),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0].__name__)
def test_counts_equal_the_plain_runs(case):
    expected = count_plainly(*case)
    counters = costsim.profile(*case).counters
    assert {name: counters[name] for name in ("loads", "stores", "branches")} == expected
    assert min(expected.values()) > 0


@kernel
def whole(a):
    zeros = np.zeros(len(a))
    a[10:] = 1
    copied = a.copy()
    return zeros[0] + copied.sum()


def test_no_work_is_free():
    lines = {line.text: line.counters for line in costsim.profile(whole, np.arange(100)).lines}
    assert lines["zeros = np.zeros(len(a))"]["stores"] == 100
    assert lines["a[10:] = 1"]["stores"] == 90
    assert lines["copied = a.copy()"]["loads"] == lines["copied = a.copy()"]["stores"] == 100
    assert lines["return zeros[0] + copied.sum()"]["loads"] == 101


@kernel
def churn(rounds):
    kept = np.empty(1000, np.int8)
    for _ in range(rounds):
        scratch = make(3000)
        scratch[0] = kept[0]
    del scratch
    return np.empty(5000, np.int8)[:1]


@kernel(phase="build")
def make(size):
    waste = np.empty(100, np.int8)
    return np.empty(size + len(waste) - 100, np.int8)


def test_peak_memory_follows_the_lifetimes_of_python():
    assert costsim.profile(churn, 1).counters["memory.peak_bytes"] == 6000
    with costsim.memory_limit(20_000):  # so freed blocks are used again
        profile = costsim.profile(churn, 10_000)
    assert profile.counters["memory.peak_bytes"] == 7100
    assert profile.arrays["churn.kept"]["memory.peak_bytes"] == 1000
    assert profile.phases["build"]["memory.peak_bytes"] == 6100
