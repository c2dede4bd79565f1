"""Fixtures that every test shares."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# importlib mode leaves sys.path alone, and the tests share the modules in tests/support.
sys.path.insert(0, str(Path(__file__).parent))

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# Keys and stored files are where Blender versions differ most, and where a fault costs users most.
ON_EVERY_BLENDER = ("bake", "release")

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


def pytest_collection_modifyitems(config, items):
    """With AVA_SHARE_TESTS set to 0 or 1, the runs on Python 3.11 and 3.13 each take half of the files."""
    if (half := os.environ.get("AVA_SHARE_TESTS")) is None:
        return
    shared = sorted({item.path for item in items if item.path.parent.name not in ON_EVERY_BLENDER})
    others = set(shared[(int(half) + (sys.version_info >= (3, 13))) % 2 :: 2])
    left = {item for item in items if item.path in others}
    config.hook.pytest_deselected(items=list(left))
    items[:] = [item for item in items if item not in left]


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
