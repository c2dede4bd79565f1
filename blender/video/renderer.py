"""Calls Blender's renderer without the lines that it prints for every frame."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import bpy
from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import STOP_SIGNALS


def render_to(scene: Scene, path: Path, animation: bool = False) -> None:
    """Render the present frame, or the whole range, to that file. This sets the scene's output path."""
    # From 4.5, braces in a path enclose the name of a variable unless they are doubled.
    scene.render.filepath = str(path).replace("{", "{{").replace("}", "}}") if bpy.app.version >= (4, 5) else str(path)
    try:
        # The operator's own `scene` option would give that scene the frame of the one on show.
        with _no_standard_output(), bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            bpy.ops.render.render(animation=animation, write_still=not animation)
    except RuntimeError as error:
        path.unlink(missing_ok=True)
        cause = str(error).strip().removeprefix("Error: ").rstrip(".")
        raise AvaError(f"Blender could not render: {cause}.") from error
    if not path.is_file():
        raise AvaError(f"Blender wrote nothing to '{path.parent}'. Check that the drive has free space.")


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Blender swallows what its handlers raise, and they are the first Python to run after Ctrl+C in a render."""
    caught: list[int] = []
    stops = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
    with ExitStack() as undo:
        for stop in stops:
            if callable(handler := signal.getsignal(stop)):
                undo.callback(signal.signal, stop, handler)
                signal.signal(stop, lambda number, frame: caught.append(number))
        yield
    if caught:
        signal.raise_signal(caught[0])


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
