"""The shape of the tree: imports go one way, and every package ships."""

import ast
import re
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from support.folders import WITHOUT_BLENDER
from support.scenes import run_script

ROOT = Path(__file__).resolve().parents[2]
# Lowest first. Those of one rank may import each other.
LAYERS = (
    "basics",
    "perception",
    "motion",
    "behaviours",
    "files",
    "simulation",
    "football",
    "presentation/replay",
    "presentation/overlays",
    "presentation/explainer",
    "blender",
    "blender/stock",
    "blender/demos",
    "operators panels cli",
)
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
TOP_FOLDERS = {name.partition("/")[0] for name in RANKS}
DEMOS = ".blender.demos"
BLENDER = {"bpy", "bpy_extras", "mathutils", "bmesh", "gpu", "gpu_extras", "blf", "aud"}
OURS_WITH_BLENDER = [["ava_perception", name] for name in ("api", "blender", "cli", "operators", "panels")]


def imports_of(path):
    """Each as its whole dotted name; ours start with a dot."""
    package = path.relative_to(ROOT).parent.parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ["", *package[: len(package) + 1 - node.level]] if node.level else []
            yield from (".".join([*base, *([node.module] if node.module else []), alias.name]) for alias in node.names)


def rank_of(parts):
    """Of the innermost layer that holds it."""
    return RANKS.get("/".join(parts[:2]), RANKS.get(parts[0], RANKS["cli"]))


@pytest.mark.parametrize("layer", RANKS)
def test_imports_are_relative_and_go_one_way(layer):
    files = [path for path in (ROOT / layer).rglob("*.py") if rank_of(path.relative_to(ROOT).parts) == RANKS[layer]]
    assert files
    for path in files:
        for name in imports_of(path):
            first, *rest = name.split(".")
            assert first != "ava_perception", path
            assert first not in BLENDER or RANKS[layer] >= RANKS["blender"], (path, name)
            assert first or rank_of(rest) <= RANKS[layer], (path, name)


def import_graph():
    """For each of our modules, those of ours that it imports."""
    paths = [*ROOT.glob("*.py"), *(path for layer in TOP_FOLDERS for path in (ROOT / layer).rglob("*.py"))]
    modules = {
        ".".join(("", *path.relative_to(ROOT).with_suffix("").parts)).removesuffix(".__init__"): path for path in paths
    }
    return {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports_of(path) if name[0] == "."}
        for module, path in modules.items()
    }


def test_imports_form_no_circle():
    graph = import_graph()
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_only_the_commands_import_the_demos():
    for module, imported in import_graph().items():
        assert module.startswith((".cli", DEMOS)) or not any(name.startswith(DEMOS) for name in imported), module


def test_motion_and_behaviours_cannot_import_the_truth():
    believers = (".motion", ".behaviours", ".football.keep_goal")
    for module, imported in import_graph().items():
        assert not module.startswith(believers) or ".perception.senses.truth" not in imported, module


def test_the_tests_that_run_on_one_blender_only_import_none():
    def needs_blender(path):
        names = [name.split(".") for name in imports_of(path)]
        shared = [ROOT / "tests" / "support" / f"{name[1]}.py" for name in names if name[0] == "support"]
        is_direct = any(name[0] in BLENDER or name[:2] in OURS_WITH_BLENDER for name in names)
        return is_direct or any(map(needs_blender, shared))

    paths = [path for folder in WITHOUT_BLENDER for path in (ROOT / "tests" / folder).rglob("*.py")]
    assert paths
    assert list(filter(needs_blender, paths)) == []


def sources():
    return {
        path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
        for layer in TOP_FOLDERS
        for path in (ROOT / layer).rglob("*.py")
    }


def test_nothing_outside_the_registry_tests_a_behaviours_name():
    comparison = re.compile(r'(==|!=| in) *[(\[{]?"(look|reach|keep|walk)"')
    assert [name for name, text in sources().items() if comparison.search(text)] == []


def test_there_is_one_solver_and_behaviours_write_no_controls():
    graph = import_graph()
    assert [module for module in graph if ".motion.body.solve" in graph[module]] == [".motion.controller"]
    assert [name for name, text in sources().items() if "limbs.solve(" in text] == ["motion/body/swivel.py"]
    policies = ("behaviours", "football/keep_goal")
    assert [name for name, text in sources().items() if name.startswith(policies) and ".key(" in text] == []


def test_only_the_tracker_touches_its_state():
    assert [name for name, text in sources().items() if re.search(r"\b_tracker\b", text)] == ["blender/data/edits.py"]


def test_every_package_is_listed_and_the_versions_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    folders = {path.parent.relative_to(ROOT).parts for layer in TOP_FOLDERS for path in (ROOT / layer).rglob("*.py")}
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
