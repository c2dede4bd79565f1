"""The shape of the tree: imports go one way, and every package ships."""

import ast
import tomllib
from pathlib import Path

import pytest
from support.scenes import run_script

ROOT = Path(__file__).resolve().parents[2]
# Lowest first. Those of one rank may import each other.
RANKS = {"basics": 0, "perception": 1, "motion": 2, "simulation": 3, "overlays": 4, "host": 5}
RANKS |= dict.fromkeys(("operators", "panels", "cli"), 6)
BLENDER = {"bpy", "bpy_extras", "mathutils", "bmesh", "gpu", "gpu_extras", "blf", "aud"}


def imports_of(path):
    """Each as its whole dotted name; ours start with a dot."""
    package = path.relative_to(ROOT).parent.parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ["", *package[: len(package) + 1 - node.level]] if node.level else []
            yield from (".".join([*base, *([node.module] if node.module else []), alias.name]) for alias in node.names)


@pytest.mark.parametrize("layer", RANKS)
def test_imports_are_relative_and_go_one_way(layer):
    files = list((ROOT / layer).rglob("*.py"))
    assert files
    for path in files:
        for name in imports_of(path):
            first, second, *_ = [*name.split("."), ""]
            assert first != "ava_perception", path
            assert first not in BLENDER or RANKS[layer] >= RANKS["host"], (path, name)
            assert first or RANKS.get(second, 6) <= RANKS[layer], (path, name)


def test_every_package_is_listed_and_the_versions_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    folders = {path.parent.relative_to(ROOT).parts for layer in RANKS for path in (ROOT / layer).rglob("*.py")}
    expected = {"ava_perception", *(".".join(("ava_perception", *parts)) for parts in folders)}
    assert set(project["tool"]["setuptools"]["packages"]) == expected
    assert tomllib.loads((ROOT / "blender_manifest.toml").read_text())["version"] == project["project"]["version"]


def test_enabling_imports_no_scipy():
    script = """
        import sys, bpy, ava_perception
        ava_perception.register()
        print(sorted({"scipy", "filterpy", "matplotlib"} & set(sys.modules)))
    """
    assert "[]" in run_script(script)
