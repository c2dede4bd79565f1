"""Each constant has a line of its own, so that its name and its value are read together."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
NOT_SOURCE = {"tests", "build", "dist", "out"}


def crowded_lines(text):
    """Where a module writes out several values for several names. Unpacking, as of `range(3)`, is allowed."""
    return [
        node.lineno
        for node in ast.parse(text).body
        if isinstance(node, ast.Assign)
        and isinstance(node.value, ast.Tuple | ast.List)
        and any(isinstance(target, ast.Tuple | ast.List) for target in node.targets)
    ]


@pytest.mark.parametrize(
    ("text", "lines"),
    [("A, B = 1, 2", [1]), ("ALL = A, B = 1, 2", [1]), ("A, B = range(2)", []), ("SIZE = 1, 2", [])],
)
def test_a_crowded_line_is_told_from_an_enumeration_and_a_pair(text, lines):
    assert crowded_lines(text) == lines


def test_no_line_sets_several_constants():
    folders = [path for path in ROOT.iterdir() if path.is_dir() and path.name[0] != "." and path.name not in NOT_SOURCE]
    paths = [*ROOT.glob("*.py"), *(path for folder in folders for path in folder.rglob("*.py"))]
    found = [
        f"{path.relative_to(ROOT)}:{line}" for path in paths for line in crowded_lines(path.read_text(encoding="utf-8"))
    ]
    assert not found, "Give each constant a line, and a name with its unit:\n" + "\n".join(found)
