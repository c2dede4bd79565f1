"""Fixtures that every test shares."""

import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# importlib mode leaves sys.path alone, and the tests share the modules in tests/support.
sys.path.insert(0, str(Path(__file__).parent))

from support.folders import OF_THE_CORE, SWEEPS, WITHOUT_BLENDER

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

_exit_status = 0


@pytest.fixture(scope="session")
def samples():
    """The folder of other people's rigs and tracks."""
    folder = os.environ.get("AVA_SAMPLES")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set AVA_SAMPLES to the folder of sample rigs and tracks")
    return Path(folder)


@pytest.fixture
def empty_scene():
    """An empty file in real Blender."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


@pytest.fixture(scope="session")
def extension():
    import ava_perception

    ava_perception.register()
    yield ava_perception
    ava_perception.unregister()


@pytest.fixture
def scene(extension, empty_scene):
    """An empty file with the extension enabled."""
    return empty_scene


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        name, _, case = item.name.partition("[")
        if any(name.startswith(test) and case.startswith(cases) for test, cases in SWEEPS.items()):
            item.add_marker("sweep")
        path = item.path.relative_to(Path(__file__).parent)
        if path.as_posix() in OF_THE_CORE:
            continue
        if path.parts[0] not in WITHOUT_BLENDER:
            item.add_marker("blender")
        elif {"extension", "empty_scene"} & set(item.fixturenames):
            raise pytest.UsageError(f"{item.nodeid} uses Blender, so move it to tests/blender/")


def pytest_collection_finish():
    # The collector need not walk through thousands of tests again and again.
    gc.freeze()


def pytest_sessionfinish(exitstatus):
    global _exit_status
    _exit_status = int(exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure():
    # Blender 4.2 and 4.5 can crash or hang while the interpreter shuts down, which would hide the result.
    if "bpy" in sys.modules:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(_exit_status)
