"""Each kernel here must give the same result natively, traced and as plain Python."""

import copy
import enum
import math
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import costsim
from costsim import kernel

NODE = np.dtype((np.record, [("count", "i4"), ("parent", "i4"), ("weights", "f8", 2)]))
PACKED = np.dtype([("flag", "u1"), ("value", "i8")])
LIMIT = 5


def same(left, right):
    if isinstance(left, tuple):
        return type(left) is type(right) and all(same(a, b) for a, b in zip(left, right, strict=True))
    if isinstance(left, np.ndarray):
        return left.dtype == right.dtype and left.shape == right.shape and left.tobytes() == right.tobytes()
    return left == right


def agree(function, *args, traced=True):
    ours = copy.deepcopy(args)
    with costsim.plain_python():
        expected = function(*ours)
    for call in [function] + [lambda *given: costsim.profile(function, *given).value] * traced:
        theirs = copy.deepcopy(args)
        assert same(call(*theirs), expected)
        assert same(theirs, ours)


class Stack(NamedTuple):
    items: np.ndarray
    size: np.ndarray

    @kernel
    def push(self, item):
        self.items[self.size[0]] = item
        self.size[0] += 1


class Order(enum.Enum):
    UP = 1
    DOWN = 2


@kernel
def control(values):
    total = skipped = 0
    previous = -1
    for at, value in enumerate(values, 1):
        if value < 0 or (value > 50 and not at % 2):
            skipped += 1
            continue
        if 10 < value <= 20:
            total += value if previous < value else -value
        elif value == 99:
            break
        previous = value
    else:
        total += 1000
    while (total := total // 2) > LIMIT and skipped:
        skipped -= 1
    return total, skipped, total or skipped, previous and 7


@kernel
def loops(a, b):
    total = 0
    for x, y in zip(a, reversed(b), strict=True):
        total += x * y
    for i in range(len(a) - 1, -1, -2):
        total = total * 3 + i
        for j in range(i):
            if j == 3:
                break
            last = j
    x, y = 1, 2
    for _ in range(5):
        x, y = y, x + y
    return total, x, y, last


@kernel
def exit_comes_first(a):
    i = j = 0
    while i < len(a) or j < len(a):
        i, j = i + (a[j % len(a)] > 0), j + 1
    return i


@kernel
def widening(n):
    x = 0
    for i in range(n):
        x += i / 2
    return x, math.sqrt(x), math.floor(x), round(x), x**2, 2.0**n, abs(-x), int(-x), 7.5 // 2, -x % 2


@kernel
def matrix(grid):
    out = np.zeros((grid.shape[1], len(grid)), grid.dtype)
    for i, row in enumerate(grid):
        out[:, i] = row
    out[0, -1] += grid.size
    grid[1:, ::2] = 0
    return out, out[::-1, 1], grid.copy()


@kernel
def records(nodes, packed):
    made = np.zeros(3, NODE)
    for i, node in enumerate(nodes):
        node.count += i
        node["weights"][1] = packed[i]["value"] / 4
        packed["flag"][i] = node.count > 1
    made[0] = nodes[2]
    made[1]["parent"] = nodes["count"].sum()
    packed[0] = (1, -5)
    return made


@kernel
def whole_arrays(a):
    b = np.full(len(a), 2.5)
    c = np.ones_like(a)
    c[1:] = a[:-1]
    c[2:] = c[:-2]
    c[:-3] = c[3:]
    a.sort()
    b[::2].fill(a.max())
    return b, c, a.min(), sum(c), np.arange(3, 20, 4, dtype=np.int16), np.sort(c), np.empty(0, np.bool_)


@kernel
def push_all(stack, values, order, change, scale=2):
    for value in values if order is Order.UP else values[::-1]:
        stack.push(change(value) * scale)
    return stack._replace(items=stack.items[: stack.size[0]])


@kernel
def negate(x):
    return -x


@kernel
def is_even(n):
    return True if n == 0 else is_odd(n - 1)


@kernel
def is_odd(n):
    return False if n == 0 else is_even(n - 1)


@kernel
def merge_sort(a):
    if len(a) > 1:
        left, right = merge_sort(a[: len(a) // 2]), merge_sort(a[len(a) // 2 :])
        out = np.empty_like(a)
        i = j = 0
        for k in range(len(out)):
            if j == len(right) or (i < len(left) and left[i] <= right[j]):
                out[k], i = left[i], i + 1
            else:
                out[k], j = right[j], j + 1
        return out
    return a.copy()


@kernel
def bits(words):
    total = 0
    for word in words:
        mixed = (word ^ (word >> 7)) & ~(np.uint64(1) << 63)
        total += costsim.popcount(mixed) + costsim.trailing_zeros(word) + (word > -1) + int(word % 10)
        total += costsim.select(word & 1, 3, 4)
    return total, words[-1]


def numbers(*values, dtype=np.int64):
    return np.array(values, dtype)


SHUFFLED = np.random.default_rng(0).integers(-50, 50, 100).astype(np.int32)
CASES = [
    (control, numbers(3, -1, 15, 60, 12, 70, 20)),
    (control, numbers(15, 99, 4)),
    (loops, np.arange(9), np.arange(9) * 2),
    (widening, 7),
    (matrix, np.arange(12, dtype=np.float32).reshape(3, 4)),
    (matrix, np.arange(12).reshape(3, 4).T),
    (records, np.ones(20, NODE), np.full(20, 9, PACKED)),
    (whole_arrays, SHUFFLED),
    (push_all, Stack(np.zeros(9, np.int8), numbers(0)), numbers(1, 2, 3), Order.UP, negate),
    (push_all, Stack(np.zeros(9, np.int8), numbers(0)), numbers(1, 2, 3), Order.DOWN, negate, 3),
    (is_even, 11),
    (merge_sort, SHUFFLED),
    (exit_comes_first, SHUFFLED),
    (bits, numbers(0, 12, 2**64 - 1, 2**63 + 6, dtype=np.uint64)),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0].__name__)
def test_three_builds_agree(case):
    agree(*case)


@kernel
def operators(a, b):
    shift = b & 127
    return (
        a + b,
        a - b,
        a * b,
        a // b,
        a % b,
        a & b,
        a | b,
        a ^ b,
        ~a,
        a >> shift,
        a << shift,
        min(a, b),
        a ** (b & 3),
    )


@given(st.integers(-(2**63) + 1, 2**63 - 1), st.integers(-(2**63), 2**63 - 1).filter(bool))
def test_integers_are_pythons_wrapped_to_64_bits(a, b):
    expected = [(value + 2**63) % 2**64 - 2**63 for value in operators.function(a, b)]
    assert list(operators(a, b)) == expected


@kernel
def by_constants(a):
    return a // 8, a % 8, a // 7, a % -3, a * 4, divmod(a, 1), np.int8(a & 127), a in (1, 2, LIMIT), a / 4


@given(st.integers(-1000, 1000))
def test_constant_operands(a):
    agree(by_constants, a, traced=False)


@kernel
def sliced(a, start, stop, step):
    return a[start:stop:step], a[start:], a[:stop], a[::step], np.arange(start, stop, step)


@given(st.integers(0, 6), st.integers(-8, 8), st.integers(-8, 8), st.integers(-3, 3).filter(bool))
def test_slices_and_ranges_follow_python(size, start, stop, step):
    agree(sliced, np.arange(size), start, stop, step, traced=False)


@kernel
def shift_within(a, to, source, count, step):
    a[to::step][:count] = a[source::step][:count]


@given(st.integers(8, 14), st.integers(8, 14), st.integers(0, 4), st.sampled_from([-2, -1, 1, 2]))
def test_overlapping_copies_read_the_source_first(to, source, count, step):
    agree(shift_within, np.arange(24), to, source, count, step, traced=False)


@kernel
def sort_in_place(a):
    a.sort()


@given(st.lists(st.floats(width=32) | st.sampled_from([1.0, 2.0]), max_size=80))
def test_sort(values):
    array = np.array(values)
    sort_in_place(array)
    np.testing.assert_array_equal(array, np.sort(values))


@kernel
def add_through(first, second):
    for i in range(len(first)):
        first[i] += second[i]
    return first[1:]


@pytest.mark.parametrize("call", [add_through, lambda *args: costsim.profile(add_through, *args).value])
def test_arguments_that_overlap_still_do_and_views_stay_views(call):
    array = np.ones(6, np.int64)
    view = call(array[1:], array[:-1])
    assert array.tolist() == [1, 2, 3, 4, 5, 6]
    view[0] = 0
    assert array[2] == 0


@kernel
def stream(values, deliver):
    return deliver(values[:2], 1.5) + deliver(values[2:], 0.5)


@pytest.mark.parametrize("call", [stream, lambda *args: costsim.profile(stream, *args).value])
def test_callbacks(call):
    assert call(np.arange(5), costsim.Callback(lambda part, scale: int(part.sum() * scale))) == 5
    with pytest.raises(ZeroDivisionError):
        call(np.arange(5), costsim.Callback(lambda part, scale: 1 // 0))
