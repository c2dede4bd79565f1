"""`ava predict`."""

import csv
import subprocess
import sys

import pytest
from ava_perception.cli.main import run
from PIL import Image

# Two objects, interleaved, that move along x at 1 and 2 m/s.
ROWS = [(name, step / 20, speed * step / 20, 0, 1) for step in range(40) for name, speed in (("=a", 1), ("b", 2))]


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("track,t,x,y,z\n" + "".join(",".join(map(str, row)) + "\n" for row in ROWS))
    return path


def words(source, *more):
    out = source.with_name("out.csv")
    return ["predict", str(source), "--ahead", "0.5", "--noise", "0", "--out", str(out), *map(str, more)]


def output(source):
    with source.with_name("out.csv").open(newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("predictor", ["adaptive", "paper", "kalman"])
def test_each_row_gets_a_filled_row_in_order(source, predictor):
    assert run(words(source, "--predictor", predictor, "--floor", "-1")) == 0
    header, *rows = output(source)
    assert header == ["track", "t", "x", "y", "z"]
    assert [(row[0], float(row[1])) for row in rows] == [(name.replace("=", "'="), t) for name, t, *_ in ROWS]
    assert [float(cell) for cell in rows[0][2:]] == [0, 0, 1]
    assert [float(cell) for cell in rows[-1][2:]] == pytest.approx([4.9, 0, 1], abs=0.06)


def test_one_row_no_track_column_and_a_repeated_row(source):
    source.write_text("z;y;x;t\n3;2;1,5;0\n3;2;1,5;0\n")
    assert run(words(source)) == 0
    assert output(source)[1:] == [["1", "0.0", "1.5", "2.0", "3.0"]] * 2


def test_flags_settle_what_the_file_does_not(source, capsys):
    source.write_text("frame,x,y\n5,1000,2000\n")
    assert run(words(source)) == 1
    assert "'fps'" in capsys.readouterr().err
    assert run(words(source, "--fps", 10, "--up", "Y", "--unit", 0.001)) == 0
    assert output(source)[1:] == [["1", "0.5", "1.0", "0.0", "2.0"]]


def test_names_that_look_alike_are_one_track(source):
    source.write_text("track,t,x,y,z\nAnn's ball,0,0,0,0\nAnn\u2019s\u00a0ball,1,0,0,0\n", encoding="utf-8")
    assert run(words(source)) == 0
    assert [row[0] for row in output(source)[1:]] == ["Ann's ball"] * 2


def test_it_loads_neither_blender_nor_the_optional_libraries(source):
    script = (
        "import sys; from ava_perception.cli.main import run; assert run(sys.argv[1:]) == 0;"
        "assert not {'bpy', 'scipy', 'filterpy', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, *words(source)], check=True, timeout=60)


def test_the_plot_is_drawn(source):
    plot = source.with_name("plot.png")
    assert run(words(source, "--plot", plot)) == 0
    with Image.open(plot) as picture:
        assert len(picture.getcolors(1 << 20)) > 100


@pytest.mark.parametrize(
    ("extra_row", "options", "message"),
    [
        ("b,0.5,0,0,0", [], "line 82: time runs backwards"),
        ("b,1.95,0,0,0", [], "line 82: the track is in two places"),
        (",5,0,0,0", [], "line 82: track is empty"),
        ("b,5,1e300,0,0", [], "line 82: the position is beyond"),
        ("", ["--ahead", "-1"], "--ahead is -1"),
        ("", ["--noise", "nan"], "--noise is nan"),
        ("", ["--floor", "inf"], "--floor is inf"),
        ("", ["--plot", "plot.doc"], ".png"),
    ],
)
def test_bad_input_gives_a_message_and_no_file(source, capsys, extra_row, options, message):
    source.write_text(source.read_text() + extra_row)
    assert run(words(source, *options)) == 1
    assert message in capsys.readouterr().err
    assert list(source.parent.iterdir()) == [source]


def test_without_matplotlib_the_plot_is_refused(source, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert run(words(source, "--plot", source.with_name("plot.png"))) == 1
    assert "pip install matplotlib" in capsys.readouterr().err


def test_the_input_is_replaced_only_on_request(source):
    before = source.read_text()
    assert run(words(source, "--out", source)) == 1
    assert source.read_text() == before
    assert run(words(source, "--out", source, "--overwrite")) == 0
    assert source.read_text() != before
