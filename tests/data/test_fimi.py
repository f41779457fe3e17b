import bz2
import gzip
import io
import lzma
import re
import sys
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import costsim
from costsim import InputError, LimitError
from costsim.data import fimi, rows, text

CLEAN = b"1 2\n2 10\n"


@pytest.fixture(params=["python", "kernel"])
def either_parser(request, monkeypatch):
    if request.param == "kernel":
        monkeypatch.setattr(fimi, "SMALL", 0)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"1, 2\n10, 2\n", "a.txt"),
        (b"1\t2\n2\t10\n", "a"),
        (b"1;2;\n2;10;\n", "a.dat"),
        (b" 1  2 \n2 10 2 \n", "a.dat"),
        (b"1 2\r\n2 10\r\n", "a.dat"),
        (b"1 2\r2 10\r", "a.dat"),
        (b"\xef\xbb\xbf1 2\n\xef\xbb\xbf2 10", "a.dat"),
        (b"2,1\n2,10\n", "a.csv"),
        (gzip.compress(CLEAN), "a.dat.GZ"),
        (bz2.compress(CLEAN), "a.dat.bz2"),
        (lzma.compress(CLEAN), "a.xz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_same_baskets_however_saved(read, either_parser, content, name):
    data = read(content, name)
    assert list(data) == [[1, 2], [2, 10]]
    assert data.sha256 == costsim.load([[2, 1], [10, 2]]).sha256


def test_ids_are_labels_not_indices(read, either_parser):
    data = read("-1 1099511627776\n0 1099511627776\n-1\n")
    assert data.labels == (-1, 0, 1099511627776)
    assert data.items.tolist() == [0, 2, 1, 2, 0]
    assert (data.items.dtype, data.starts.dtype) == (np.int32, np.int64)


def test_one_label_that_is_no_plain_integer_makes_all_text(read, either_parser):
    assert read("7 007\n10\n").labels == ("007", "10", "7")


def test_quotes_keep_an_item_whole(read):
    assert list(read('"milk, whole" NA 12"\n')) == [['12"', "NA", "milk, whole"]]


def test_skipped_lines_are_counted(read, either_parser):
    data = read("# one\n1 2\n\n  % two\n@three\n \n3\n")
    assert list(data) == [[1, 2], [3]]
    assert data.notes[1:] == ("skipped 3 comment lines", "skipped 2 blank lines")


def test_spmf_item_names(read, either_parser):
    data = read("@CONVERTED_FROM_TEXT\n@ITEM=1=whole milk\n@ITEM=2=age=old\n1 2\n2 3\n")
    assert list(data) == [["age=old", "whole milk"], ["3", "age=old"]]
    with pytest.raises(InputError, match="both item"):
        read("@ITEM=1=a\n@ITEM=2=a\n1 2\n")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("1 2\n", "a.spmf", "does not end in -2"),
        ("1 2:9:4 5\n", "a.txt", "utilities"),
        ("a,b,c\n1,0,1\n0,0,1\n", "a.txt", "--format onehot"),
        ("whole milk,bread\n" * 5, "a.txt", "--format baskets"),
    ],
)
def test_lookalikes_need_insisting(read, content, name, cause):
    with pytest.raises(InputError, match=f"{cause}.*--format fimi"):
        read(content, name)
    assert read(content, name, format="fimi").transactions


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.dat", "no transactions"),
        (b"\n# nothing\n", "a.dat", "no transactions"),
        (b",,\n", "a.csv", "no transactions"),
        (b"\x7fELF\x02\x00\x00", "a.dat", "binary"),
        ("crème".encode("cp1252"), "a.dat", "--encoding"),
        (gzip.compress(CLEAN)[:-9], "a.gz", "cut short"),
        (CLEAN, "a.gz", "Not a gzipped file"),
        (CLEAN * 9, "a.xz", "damaged"),
        (CLEAN, "a.bz2", "cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_the_cause(read, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        costsim.load(tmp_path / "absent.spmf")


def test_encoding(read):
    assert list(read("crème thé".encode("utf-16"), encoding="utf-16")) == [["crème", "thé"]]
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        read(CLEAN, encoding="klingon")


def test_standard_input_is_read_and_left_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a b,c\n")))
    assert list(costsim.load("-", format="baskets")) == [["a b", "c"]]
    assert not sys.stdin.closed


def test_limits(read, monkeypatch):
    monkeypatch.setattr(rows, "MAX_SIZE", 3)
    with pytest.raises(LimitError, match="at most 3 transactions"):
        read(CLEAN)
    monkeypatch.setattr(text, "CHUNK", 4)
    monkeypatch.setattr(text, "MAX_LINE", 8)
    with pytest.raises(LimitError, match="line of over 8"):
        read("1 " * 10)


numbers = st.one_of(st.integers(0, 12), st.integers(2**24 - 2, 2**24 + 1), st.integers(0, 10**20)).map(str)
words = st.one_of(numbers, st.sampled_from(["00", "07", "-1", "-0", "+1", "1.5", "a", "é", ":", "/", "?"]))
gaps = st.sampled_from([" ", "\t", ", ", ";", "\n", "\n", " \r\n", "\n\n", "\n# 1 2\n"])
files = st.one_of(st.lists(st.tuples(item, gaps), min_size=1, max_size=40) for item in (numbers, words))


@given(files, st.integers(1, 200), st.integers(1, 20))
def test_chunked_reading_agrees_with_a_naive_parser(tmp_path_factory, parts, chunk, block):
    content = "".join(word + gap for word, gap in parts)
    baskets = [set(re.findall(r"[^\s,;]+", line)) for line in content.splitlines() if line[:1] != "#"]
    if all(re.fullmatch(r"-?\d+", word) and str(int(word)) == word for word in set().union(*baskets)):
        baskets = [set(map(int, basket)) for basket in baskets]
    path = tmp_path_factory.getbasetemp() / "random.dat"
    path.write_bytes(content.encode())
    with (
        patch.object(fimi, "SMALL", 0),
        patch.object(text, "CHUNK", chunk),
        patch.object(rows, "BLOCK", block),
    ):
        data = costsim.load(path, format="fimi")
    assert list(data) == [sorted(basket) for basket in baskets if basket]
    assert list(data.labels) == sorted(set().union(*baskets))


def test_plain_numbers_take_the_fast_path(read, monkeypatch):
    monkeypatch.setattr(fimi, "SMALL", 0)
    monkeypatch.delattr(fimi, "_add_words")
    assert list(read("# x\n0 10,5\r\n\n12345678901234567")) == [[0, 5, 10], [12345678901234567]]


def test_a_title_above_numbers_is_refused(read):
    content = "Sales in May\n" + "1 2\n3\n" * 3
    with pytest.raises(costsim.InputError, match="title, put # before it"):
        read(content)
    assert read("# " + content).labels == (1, 2, 3)
    assert read(content, format="fimi").transactions == 7
