"""The shape of the tree: imports go one way, and every package ships."""

import ast
import re
import tomllib
from collections import defaultdict
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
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
    "presentation/replay",
    "presentation/overlays",
    "presentation/explainer",
    "football",
    "presentation/football",
    "blender",
    "blender/stock",
    "blender/football",
    "blender/demos",
    "operators panels cli",
)
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
TOP_FOLDERS = {name.partition("/")[0] for name in RANKS}
DEMOS = ".blender.demos"
FRONTS = (".api", ".operators", ".panels", ".cli", ".registration", DEMOS)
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


@cache
def modules():
    paths = [*ROOT.glob("*.py"), *(path for layer in TOP_FOLDERS for path in (ROOT / layer).rglob("*.py"))]
    return {
        ".".join(("", *path.relative_to(ROOT).with_suffix("").parts)).removesuffix(".__init__"): path for path in paths
    }


@cache
def import_graph():
    """For each of our modules, those of ours that it imports."""
    return {
        module: {name if name in modules() else name.rpartition(".")[0] for name in imports_of(path) if name[0] == "."}
        for module, path in modules().items()
    }


def test_imports_form_no_circle():
    graph = import_graph()
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


@pytest.mark.parametrize("with_subfolders", [False, True])
def test_folders_form_no_circle(with_subfolders):
    """Each folder counts by itself, so a parent and a child too; and then with all that is under it."""
    folders = {module: path.relative_to(ROOT).parent.parts for module, path in modules().items()}
    graph = defaultdict(dict)
    for module, imported in import_graph().items():
        for name in imported:
            pair = folders[module], folders[name]
            shared = sum(pair[0][:level] == pair[1][:level] for level in range(1, len(pair[0]) + 1))
            depth = shared + 1 if with_subfolders else None
            start, end = (folder[:depth] for folder in pair)
            if start != end:
                graph[start][end] = f"{module} imports {name}"
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        pytest.fail("\n".join(graph[start][end] for end, start in pairwise(error.args[1])))


def test_no_import_of_ours_hides_in_a_function_or_a_condition():
    """The commands start without Blender, and a compiled module has some names from its .pxd instead."""
    hidden, uncompiled = re.compile(r"^ +from \.", re.MULTILINE), re.compile(r"if not cython.compiled:\n(( .*)?\n)+")
    texts = {name: uncompiled.sub("", text) for name, text in sources().items() if not name.startswith("cli/")}
    assert [name for name, text in texts.items() if hidden.search(text)] == []


def test_nothing_general_imports_football():
    def is_football(module):
        return "football" in modules()[module].relative_to(ROOT).parent.parts

    general = (module for module in modules() if not (is_football(module) or module.startswith(FRONTS)))
    assert [(module, name) for module in general for name in import_graph()[module] if is_football(name)] == []


def test_the_folders_of_tests_are_named_after_those_of_the_source():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    assert {str(folder) for folder in folders if not (ROOT / folder / "__init__.py").exists()} == {
        "release",
        "window",
        "windows",
    }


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


# Plain data and arithmetic about skeletons, which say nothing of how a body is driven.
ANATOMY = {
    f".motion.body.{name}" for name in ("skeleton", "parts", "standard_body", "limbs", "build", "ground", "figure")
}
PLAIN_DATA = ".motion.requests", ".motion.clips"
ASKING = {".motion.actor", ".motion.skills.catalogue"}
# The simulation also makes bodies and gazes, and steps them.
STEPPING = {".motion.controller", *(f".motion.gaze.{name}" for name in ("gaze", "aim", "looks", "prompts", "settings"))}
SCENE_DATA = {".motion.gaze.aim", ".motion.gaze.prompts"}


def test_nothing_outside_motion_reaches_past_requests_and_the_bodys_state():
    for module, imported in import_graph().items():
        allowed = ANATOMY | ASKING | (STEPPING if module.startswith(".simulation") else SCENE_DATA)
        reached = {name for name in imported if name.startswith(".motion") and not name.startswith(PLAIN_DATA)}
        assert module.startswith(".motion") or reached <= allowed, (module, reached - allowed)
    private = re.compile(r"\._(mechanics|scheduler|rig|locomotion)\b|import .*\bSKILLS\b")
    outside = ("behaviours", "simulation", "football")
    assert [name for name, text in sources().items() if name.startswith(outside) and private.search(text)] == []


def test_sitting_is_known_only_to_its_skill_its_poses_and_the_list():
    graph = import_graph()
    assert [module for module in graph if ".motion.skills.sit" in graph[module]] == [".motion.skills.catalogue"]
    assert [module for module in graph if ".motion.poses.sitting" in graph[module]] == [".motion.skills.sit"]
    # A demo names its beats as any user does.
    naming = [name for name, text in sources().items() if '"sit"' in text and not name.startswith("blender/demos/")]
    assert naming == ["motion/skills/sit.py"]


def test_there_is_one_solver_and_behaviours_write_no_controls():
    graph = import_graph()
    assert [module for module in graph if ".motion.body.solve" in graph[module]] == [".motion.controller"]
    solving = [name for name, text in sources().items() if "limbs.solve(" in text or "solve_limb(" in text]
    assert sorted(solving) == ["motion/body/limbs.py", "motion/body/swivel.py"]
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
