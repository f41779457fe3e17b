import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import costsim
from costsim import InputError

LONG = "id,item\n" + "".join(f"{n // 2},{'abc'[n % 3]}\n" for n in range(30))
RAGGED = "milk,rye bread\ntea\nmilk,tea,rye bread\n"


@pytest.fixture
def table(read):
    """The transactions of a CSV file whose rows are separated by slashes."""
    return lambda content, **options: list(read(content.replace(" / ", "\n"), "data.csv", **options))


@pytest.mark.parametrize(
    ("content", "baskets"),
    [
        ("a,b,c / a,, / b,c", ["abc", "a", "bc"]),
        ("a;b / ;; /  / b; a ;a", ["ab", "ab"]),
        ("a\tb / b", ["ab", "b"]),
        ("sep=| / a|b / b", ["ab", "b"]),
        ("# made today / a,b / b", ["ab", "b"]),
        ("w,x,y,z", ["wxyz"]),
        ("a / b / a", ["a", "b", "a"]),
        ("a,b / x,y / a,y", ["ab", "xy", "ay"]),
        ("1,2 / 1,0 / 0,1", [[1, 2], [0, 1], [0, 1]]),
        ("1,5;b / 1,5;c / c;b", [["1,5", "b"], ["1,5", "c"], "bc"]),
        ('"a;b",c / "a;b"', [["a;b", "c"], ["a;b"]]),
        (
            'NA, null ,007 / crème\xa0fraîche, "milk, whole" ,NA',
            [["007", "NA", "null"], ["NA", "crème fraîche", "milk, whole"]],
        ),
    ],
)
def test_baskets(table, content, baskets):
    assert table(content) == [list(basket) for basket in baskets]


@pytest.mark.parametrize(
    "content",
    [
        "a,b,c / 1,0,1 / 0,0,0 / 0,1,1",
        "c;b;a / TRUE;false;True / ;; / false;false;false / true;true;",
        "Sales in May /  / a,b,c / 1.0,0.0,1.000e+00 / 0,0,0 / 0,1,1",
        "Sales,, / a,b,c / 1,,1 / ,, / ,1,1",
        ",a,b,c / 0,1,0,1 / 1,0,0,0 / 2,0,1,1",
        "a,b,c,unsold / 1,0,1,0 / 0,0,0,0 / 0,1,1,0",
    ],
)
def test_onehot_is_recognised(read, content):
    data = read(content.replace(" / ", "\n"), "data.csv")
    assert data.sha256 == costsim.load([["a", "c"], [], ["b", "c"]]).sha256
    assert "one-hot" in data.notes[0]


@pytest.mark.parametrize(
    ("content", "options", "baskets"),
    [
        ("id,a,b / 7,yes,no / 8,x,Y", {"format": "onehot", "key": "id"}, [["a"], ["a", "b"]]),
        ("1,0,1 / 0,1,0", {"format": "onehot", "header": False}, [[1, 3], [2]]),
        ("0,1 / 0,1 / 1,1", {"format": "onehot", "header": True}, [[1], [0, 1]]),
        ("id,item / 2,a / 1,b / 2,c / 2,a / 3,", {"format": "long"}, [["a", "c"], ["b"], []]),
        (
            "Sales / who,day,what,n / 1,1,a,5 / 1,2,b,5 / 1,1,c,5",
            {"key": ["who", "Day"], "item": "what"},
            [["a", "c"], ["b"]],
        ),
        ("id,item / 1,5 / id,item / 1,6", {"item": "item"}, [[5, 6]]),
        ("land,item / NA,a / FR,b / NA,c", {"key": "land"}, [["a", "c"], ["b"]]),
        ("a,1 / b,1", {"key": 2, "header": False}, [["a", "b"]]),
        ("id,items / 1,a|b / 2, b | c / 1,d", {"key": "id", "split": "|"}, [["a", "b", "d"], ["b", "c"]]),
        ('"a,b" / "b"', {"split": ","}, [["a", "b"], ["b"]]),
        ("items / a,b / c", {"format": "baskets", "header": True}, [["a", "b"], ["c"]]),
        ("id,items / 1,a,b / 2,c", {"format": "baskets", "key": "id"}, [["a", "b"], ["c"]]),
        ("1,a,b / 2,c", {"format": "baskets", "key": 1}, [["a", "b"], ["c"]]),
        ("a,b / c,d", {"header": False}, [["a", "b"], ["c", "d"]]),
        ("a,x\tb / b", {"separator": "tab"}, [["a,x", "b"], ["b"]]),
        ("a b,c / d", {"format": "fimi"}, [["a", "b", "c"], ["d"]]),
    ],
)
def test_options_settle_the_layout(table, content, options, baskets):
    assert table(content, **options) == baskets


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("id,item / 1,a / 1,b", "--format long --key id --item item"),
        ("Order no,Product,Price / 1,a,2 / 1,b,2", "--key 'Order no' --item Product"),
        ("a,b / c,d", "--format baskets"),
        ("Sales in May\n" + LONG, "--key id --item item"),
        (LONG + "Total\n", "--key id --item item"),
        (LONG + LONG, "--key id --item item"),
        (LONG + "9,item\n", "--key id --item item"),
        (LONG.removeprefix("id,item\n"), "--format long --no-header"),
        ("Item 1,Item 2,Item 3 / a,b / a", "--format baskets --header"),
        ("1,0,1 / 0,1,0", "--format onehot --no-header"),
        ("id,a,b / 7,1,0 / 8,0,1", "--format onehot"),
        ("a,b,c / 1,0,1 / 1", "--format onehot"),
        ("a,b,c / 1,0,1 / 1,NA,0", "row 3: column 'b' holds 'NA'"),
        ("Sales report\n" + RAGGED * 7, "row 1 .* may be a title.* --format baskets --header"),
        ("Groceries\n" + RAGGED * 7, "may be a title"),
        ("Sales,,\n,,\n" + RAGGED * 2, "may be a title"),
        ("Sales of the corner shop, May\n" + RAGGED * 2, "may be a title"),
        ("Sales / Corner shop /  / " + RAGGED * 2, "first 2 such rows"),
        ("Sales\n" + "1,2\n3\n" * 3, "may be a title"),
        ("1 2 3 / 1 2 3 / 4 5", "--split"),
        ("a b c / a b / a b c", "--split"),
    ],
)
def test_a_doubt_names_the_flag_that_settles_it(table, content, advice):
    with pytest.raises(InputError, match=advice):
        table(content)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ('a,b / "c,d / e', {}, "row 2: a quote is left open"),
        ("a,a,b / 1,0,1", {}, "2 columns called 'a'"),
        ("a,,b / 1,1,1", {}, "column 2 has no name"),
        ("a,b / 1,3", {"format": "onehot"}, "column 'b' holds '3'"),
        ("1,0,1 / 0,1,0", {"format": "onehot"}, "--no-header"),
        ("id,item / 1,a", {"key": "order"}, "no column 'order': its columns are 'id', 'item'"),
        ("id,day,item / 1,1,a", {"format": "long"}, "--key"),
        ("id,item / 1,a", {"key": "id", "item": "id"}, "both"),
        ("id,item / 1,a / ,b", {"format": "long"}, "row 3 .* has no 'id'"),
        ("id,item / 1,a / NA,b / C2,a", {"format": "long"}, "row 3 .* has no 'id'"),
        ("id,item / 1, / 2,", {"format": "long"}, "column 'item' is empty"),
        ("id,item / 1,milk, whole / 2,a", {"key": 1, "item": 2}, "row 2 .* more cells"),
        ("1,a / 1,b", {"format": "long"}, "--no-header"),
        ("1,a / 1,a / 2,b", {"format": "long"}, "--no-header"),
        ("id,item", {"format": "long"}, "no transactions"),
        ("a,b", {"format": "onehot"}, "no transactions"),
        ("a,b", {"format": "baskets", "header": True}, "no transactions"),
        ("a", {"format": "excel"}, "no format 'excel'"),
        ("a", {"format": "fimi", "key": "id"}, "takes none of"),
        ("a", {"format": "onehot", "item": "a"}, "--item is for"),
        ("a", {"separator": "::"}, "one character"),
    ],
)
def test_bad_tables_name_the_cause(table, content, options, cause):
    with pytest.raises(InputError, match=cause):
        table(content, **options)


@pytest.mark.parametrize(
    "content",
    [
        "rye bread\n" + RAGGED * 7,
        "brown sugar\n" + RAGGED * 2,
        "caviar\n" + RAGGED * 7 + "tea,saffron",
        "brown sugar\n" + RAGGED * 7 + "sea salt",
        "99\n" + "1,2\n3\n" * 20,
        ("caviar\n" + RAGGED * 2).replace("\n", "\n\n"),
    ],
)
def test_a_first_basket_of_one_item_is_no_title(table, content):
    assert table(content) == table(content, format="baskets")


def test_a_title_can_be_skipped_or_kept(table):
    content = "Sales report\n\n" + RAGGED * 7
    assert table(content, format="baskets", header=True) == table(RAGGED * 7)
    assert table(content, format="baskets")[0] == ["Sales report"]


@pytest.mark.parametrize("name", ["data.csv", "data.dat"])
def test_an_accent_is_one_item_however_it_is_saved(read, name):
    assert read("caf\u00e9,tea\ncafe\u0301\n", name).labels == ("caf\u00e9", "tea")


names = st.sampled_from(["a", "b", "NA", "007", "milk, whole", '12" pizza', "é;", "two\nlines"])


@given(st.lists(st.sets(names, min_size=1), min_size=1), st.sampled_from(",;\t"), st.randoms())
def test_every_layout_gives_back_the_baskets(tmp_path_factory, baskets, separator, random):
    items = [*sorted(set().union(*baskets)), "unsold"]
    pairs = [(n // 3, n % 3, item) for n, basket in enumerate(baskets) for item in sorted(basket)]
    layouts = [
        (baskets, {"format": "baskets"}),
        ([items, *([int(item in basket) for item in items] for basket in baskets)], {}),
        ([("x", "y", "z"), *pairs, *random.sample(pairs, len(pairs))], {"key": ["x", "y"]}),
    ]
    path = tmp_path_factory.getbasetemp() / "random.csv"
    for rows, options in layouts:
        content = io.StringIO()
        csv.writer(content, delimiter=separator).writerows(rows)
        path.write_bytes(content.getvalue().encode())
        assert list(costsim.load(path, separator=separator, **options)) == list(map(sorted, baskets))


@given(
    st.text(',\n "a10', max_size=24),
    st.sampled_from([None, "baskets", "long", "onehot"]),
    st.none() | st.booleans(),
)
def test_any_text_gives_a_dataset_or_a_message(tmp_path_factory, content, layout, header):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(content)
    try:
        data = costsim.load(path, format=layout, header=header)
    except InputError as error:
        assert "any.csv" in str(error)
    else:
        assert set(data.items.tolist()) == set(range(len(data.labels)))
