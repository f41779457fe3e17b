import pickle

import numpy as np
import pytest

import costsim
from costsim import InputError

BASKETS = [["a", "c"], [], ["b", "c"]]


@pytest.fixture
def pd():
    return pytest.importorskip("pandas")


@pytest.mark.parametrize(
    "source",
    [
        [["c", "a", "a"], [], [" b ", "c", None, ""]],
        ({"a", "c"}, (), iter("bc")),
        {"x": ["a", "c"], "y": [float("nan")], "z": np.array(["b", "c"])},
    ],
)
def test_collections_of_baskets(source):
    assert list(costsim.load(source)) == BASKETS


def test_labels_keep_their_type_unless_mixed():
    assert costsim.load([[np.int8(10), 9.0, 2**70]]).labels == (9, 10, 2**70)
    assert costsim.load([["10", "9"]]).labels == ("10", "9")
    assert costsim.load([[10, "a"]]).labels == ("10", "a")


def test_only_empty_baskets():
    data = costsim.load([[], []])
    assert (data.transactions, data.labels) == (2, ())


def test_a_dataset_passes_through_and_pickles():
    data = costsim.load(BASKETS)
    assert costsim.load(data) is data
    assert list(pickle.loads(pickle.dumps(data))) == BASKETS


def test_the_hash_tells_content_apart():
    sources = [[[1, 2]], [[1], [2]], [[2], [1]], [[1, 3]], [["1", "2"]], [[1, 2], []]]
    assert len({costsim.load(source).sha256 for source in sources}) == len(sources)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ([["a"], "milk"], "basket 1 is the str 'milk'"),
        ([1, 2], "basket 0 is the int"),
        ([{"a": False}], "basket 0 is the dict"),
        ([[["a"]]], "not a collection"),
        ([[1.5]], "not the float 1.5"),
        (np.eye(3, dtype=bool), "one-hot"),
        ([], "no transactions"),
        (7, "cannot load this int"),
    ],
)
def test_bad_baskets_name_the_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        costsim.load(source)


def test_options_that_do_not_apply_are_refused():
    with pytest.raises(InputError, match="for files"):
        costsim.load(BASKETS, encoding="cp1252")
    with pytest.raises(InputError, match="DataFrame"):
        costsim.load(BASKETS, key="id")


@pytest.mark.parametrize("dtype", [bool, int, float, "boolean", "Int8", "Sparse[bool]", "Sparse[int]", str])
def test_onehot_frame(pd, dtype):
    frame = pd.DataFrame({"c": [1, 0, 1], "a": [1, 0, 0], "b": [0, 0, 1], "unsold": 0}).astype(dtype)
    assert costsim.load(frame).sha256 == costsim.load(BASKETS).sha256


def test_long_frame(pd):
    frame = pd.DataFrame({"who": [5, 5, 1, 5, 1], "day": [1, 2, 1, 1, 1], "what": ["a", None, "b", "c", "c"]})
    assert list(costsim.load(frame, key=["who", "day"], item="what")) == BASKETS
    assert list(costsim.load(frame.set_index("who"), key=["who", "day"], item="what")) == BASKETS
    with pytest.raises(InputError, match=r"not one-hot: column 'who' holds 5.*key="):
        costsim.load(frame)
    with pytest.raises(InputError, match=r"row 1 .* no 'what'"):
        costsim.load(frame, key="what", item="who")


def test_frame_and_series_of_baskets(pd):
    assert list(costsim.load(pd.DataFrame([["a", "c"], [None, None], ["c", "b"]]), format="baskets")) == BASKETS
    assert list(costsim.load(pd.DataFrame([[1, 2], [3, None]]), format="baskets")) == [[1, 2], [3]]
    assert list(costsim.load(pd.Series(BASKETS))) == BASKETS
    with pytest.raises(InputError, match="column of baskets alone"):
        costsim.load(pd.DataFrame({"items": BASKETS}))
