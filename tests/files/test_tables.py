"""The CSV reader and writer."""

import csv
import io

import numpy as np
import pytest
from ava_perception.basics.errors import AvaError
from ava_perception.files import rows as rows_module
from ava_perception.files import tables
from ava_perception.files.tables import read_table, write_table
from hypothesis import given, settings
from hypothesis import strategies as st

numbers = st.floats(-1e9, 1e9)
names = st.text("abZ é球,;\t\"'=+-@#1\n", min_size=1, max_size=8).filter(lambda name: name == name.strip())


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


def read(path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ["t", "x"], ["name"], optional=["name"], units={"t": "s", "x": "m"}, **options)


@settings(max_examples=150)
@given(
    rows=st.lists(st.tuples(st.text("abé球 ,;", min_size=1).map("n{}n".format), numbers, numbers), min_size=1),
    style=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", ",,", "|."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    order=st.permutations(range(4)),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    title=st.sampled_from([[], [["Throws, day 2"], []], [["sep=;"]]]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_way_of_saving_gives_the_same_table(path, rows, style, encoding, line_end, order, case, title, quoting):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=style[0], lineterminator=line_end, quoting=quoting)
    writer.writerows(title)
    writer.writerow(case(("name", "t", "x", "note")[place]) for place in order)
    for name, *values in rows:
        cells = [name, *(f"{value:.17e}".replace(".", style[1]) for value in values), "a note"]
        writer.writerows([[cells[place] for place in order], [""] * 4])
    table = read(path, text.getvalue().encode(encoding))
    assert list(zip(table.texts["name"], table.numbers["t"], table.numbers["x"], strict=True)) == rows


@settings(max_examples=150)
@given(rows=st.lists(st.tuples(names, numbers, numbers), min_size=1))
def test_what_is_written_is_read_back_and_is_never_a_formula(path, rows):
    write_table(path, dict(zip(("name", "t", "x"), zip(*rows, strict=True), strict=True)))
    table = read_table(path, ["t", "x"], ["name"])
    assert list(zip(table.texts["name"], table.numbers["t"], table.numbers["x"], strict=True)) == rows
    with path.open(encoding="utf-8", newline="") as file:
        assert not any(row[0].startswith(("=", "@")) for row in csv.reader(file))


@settings(max_examples=300)
@given(st.one_of(st.binary(max_size=40), st.text('tx,;.\n\r"10e-# ', max_size=40).map("t,x\n{}".format)))
def test_any_file_gives_finite_numbers_or_a_message(path, content):
    try:
        table = read(path, content)
    except AvaError as error:
        assert path.name in str(error)
    else:
        assert np.isfinite([table.numbers["t"], table.numbers["x"]]).all()


@pytest.mark.parametrize(
    "content",
    [
        "t (s),x [m]\n1,1200.5\n",
        "t,x\ns,m\n1,1200.5\n",
        "t,x\n-,-\n1,1200.5\n",
        "```csv\nt,x\n1,1200.5\n```\n",
        "name,t,x\na,1,1200.5\nTotal,1,1200.5\n",
        "# t x\n# by hand\n 1   1200.5\n",
        "t;x\n1;1.200,5\n",
        't,x\n1,"1,200.5"\n',
        "t,x,\n\uff11,+1.2005E3,\nt,x,\n",
        "name;t;x\ncafé;1;1200,5".encode("cp1252"),
    ],
)
def test_habits_of_people_and_spreadsheets(path, content):
    assert {name: column.tolist() for name, column in read(path, content).numbers.items()} == {"t": [1], "x": [1200.5]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("t,x\n", "no rows"),
        ("Title\nt,y\n1,2\n", "line 2: there is no column 'x'"),
        ("t,x,X\n1,2,3\n", "line 1: two columns"),
        ("t,x\n1,2\n\n2,abc\n", "line 4: x is 'abc'"),
        ("t,x\n1,inf\n", "line 2: x is 'inf'"),
        ("t,x\n1,1e999\n", "line 2: x is '1e999'"),
        ("t,x\n1,\n", "line 2: x is empty"),
        ("t,x\n1,1_0\n", "line 2: x is '1_0'"),
        ("t,x\n1,5,2,5\n", "line 2: the row has 4 cells"),
        ("t\tx\n1\t1,200\n", "line 2: x is '1,200', which can be read two ways"),
        ("t,x (mm)\n1,2\n", "line 1: column 'x' is in mm"),
        ("t,x\nms,m\n1,2\n", "line 2: column 't' is in ms"),
        ('t,x,note\n1,2,"open\n2,3,\n', "line 2: .* quotation mark"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "a zip archive or a workbook"),
    ],
)
def test_what_is_wrong_is_named_with_its_line(path, content, message):
    with pytest.raises(AvaError, match=message):
        read(path, content)


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_BYTES", "larger than the limit"), ("MAX_ROWS", "limit of 2 rows")]
)
def test_size_limits(path, monkeypatch, limit, message):
    monkeypatch.setattr(tables if limit == "MAX_BYTES" else rows_module, limit, 2)
    with pytest.raises(AvaError, match=message):
        read(path, "t,x\n" + "1,2\n" * 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["", "# ----------------\n", "«Würfe» \u2013 Größe ±1°\n", "é\n"])
@pytest.mark.parametrize("name", ["é", "Müller", "Ann\u2019s €"])
def test_names_keep_their_letters(path, encoding, title, name):
    assert read(path, f"{title}name,t,x\n{name},1,2\n".encode(encoding)).texts["name"] == [name]


def test_negative_numbers_as_spreadsheets_show_them(path):
    assert read(path, "t,x\n(1),(2.5)\n2,2.5-\n3,\u22122.5\n").numbers["x"].tolist() == [-2.5] * 3


def test_every_column_can_be_kept(path):
    table = read(path, "Who,T,x,Who,,\nAnn,1,2,b,c,\nBo,3,4\n", keep_all=True)
    assert list(table.cells.items()) == [
        ("Who", ["Ann", "Bo"]),
        ("t", ["1", "3"]),
        ("x", ["2", "4"]),
        ("Who 4", ["b", ""]),
        ("column 5", ["c", ""]),
    ]
