"""Calls Blender's renderer without the lines that it prints for every frame."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
from bpy.types import Scene

from ...basics.errors import AvaError


def render_quietly(scene: Scene, expected: Path, animation: bool = False) -> None:
    """Render the present frame, or the whole range, which must leave the file `expected`."""
    try:
        with _no_standard_output():
            bpy.ops.render.render(animation=animation, write_still=not animation, scene=scene.name)
    except RuntimeError as error:
        raise AvaError(f"Blender could not render: {str(error).strip().removeprefix('Error: ')}") from error
    if not expected.is_file():
        raise AvaError(f"Blender wrote nothing to '{expected.parent}'. Check that the drive has free space.")


@contextmanager
def _no_standard_output() -> Iterator[None]:
    if not bpy.app.background or os.name != "posix":
        yield
        return
    sys.stdout.flush()
    kept = os.dup(1)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        os.dup2(kept, 1)
        os.close(kept)
