"""Blender data that is no part of the open file."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy


@contextmanager
def scratch_data() -> Iterator[Any]:
    """Use this in place of `bpy.data.temp_data`. All that is made in it is freed at the end."""
    data: Any = bpy.data
    with data.temp_data() as scratch:
        # Blender 4 releases this object once more than it holds it, which writes into whatever has its memory by then.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(scratch))
        yield scratch
