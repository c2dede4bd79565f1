"""`ava penalties`."""

import csv

import pytest
from ava_perception.cli.main import run


def penalties(*words):
    return run(["penalties", *map(str, words)])


def rows_of(path):
    return list(csv.reader(path.read_text().splitlines()))


def test_it_adds_an_outcome_to_each_row_of_a_spreadsheets_file(tmp_path, capsys):
    kicks, out, plot = tmp_path / "kicks.csv", tmp_path / "out.csv", tmp_path / "map.png"
    kicks.write_text(
        "Kicker;Y (m);z;speed;outcome\nA;3,3;2,2;27;goal\n=B;5;1;25;missed\nC;0;1,2;15;saved\nD;-3,4;0;27;goal"
    )
    assert penalties("--kicks", kicks, "--keeper", "predictive", "--out", out, "--plot", plot) == 0
    assert rows_of(out) == [
        ["Kicker", "y", "z", "speed", "input_outcome", "outcome"],
        ["A", "3.3", "2.2", "27.0", "goal", "goal"],
        ["'=B", "5.0", "1.0", "25.0", "missed", "wide"],
        ["C", "0.0", "1.2", "15.0", "saved", "catch"],
        ["D", "-3.4", "0.0", "27.0", "goal", "goal"],
    ]
    assert "33.3% (6.1% to 79.2%), 1 of 3" in capsys.readouterr().out
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_with_kinds_it_says_where_the_keeper_stood(tmp_path):
    kicks, out = tmp_path / "kicks.csv", tmp_path / "out.csv"
    kicks.write_text("y,z,speed,distance,offset,Kind\n2,1,24,11,0,\n2,1,20,12,8,Open Play\n2,2,24,22,0,free-kick\n")
    assert penalties("--kicks", kicks, "--out", out) == 0
    header, *rows = rows_of(out)
    penalty, open_play, free_kick = ([float(cell) for cell in row[-2:]] for row in rows)
    assert header[-3:] == ["outcome", "keeper_out", "keeper_side"]
    assert penalty == pytest.approx((0, 0), abs=0.25)
    assert 1 < open_play[0] < 3 and 0.5 < open_play[1] < 2.5
    assert free_kick[0] < 1.3
    kicks.write_text("y,z,speed,kind\n2,1,24,corner\n")
    assert penalties("--kicks", kicks) != 0


def test_drawn_kicks_give_the_same_outcomes_when_read_back(tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    choices = "--keeper", "paper", "--no-predictor", "--seed", 5
    assert penalties(*choices, "--count", 3, "--distance", 11, 14, "--out", first) == 0
    assert penalties(*choices, "--kicks", first, "--out", second) == 0
    assert [row[:-1] for row in rows_of(second)[1:]] == rows_of(first)[1:]
    assert all(row[-1] == row[-2] for row in rows_of(second)[1:])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,2,5", "falls short"),
        ("1,1,0", "speed must be above 0"),
        ("1,1,-20", "speed must be above 0"),
        ("1,1,95", "at most 60"),
        ("1,-0.5,20", "below the ground"),
        ("1e30,1,20", "in metres"),
        ("1,nan,20", "not a finite number"),
    ],
)
def test_an_impossible_kick_is_refused_with_its_line(tmp_path, capsys, row, cause):
    kicks = tmp_path / "kicks.csv"
    kicks.write_text(f"y,z,speed\n0,1,20\n\n{row}\n")
    assert penalties("--kicks", kicks, "--out", tmp_path / "out.csv") == 1
    message = capsys.readouterr().err
    assert "line 4" in message
    assert cause in message
    assert list(tmp_path.iterdir()) == [kicks]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--keeper nobody", "human, predictive, reactive, paper"),
        ("--count 0", "--count is 0"),
        ("--seed -1", "--seed"),
        ("--distance 20 11", "the nearer first"),
        ("--distance nan 11", "the nearer first"),
        ("--no-predictor", "--keeper paper"),
        ("--kicks kicks.csv --count 5", "drawn kicks"),
        ("--kicks missing.csv", "Cannot read"),
        ("--kicks kicks.csv --out kicks.csv", "also the input"),
        ("--plot map.txt", "End its name"),
    ],
)
def test_bad_options_are_refused_before_any_work(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kicks.csv").write_text("y,z,speed\n0,1,20\n")
    assert penalties(*words.split()) == 1
    assert cause in capsys.readouterr().err
