"""What the overlays remember of a scene while its file is open. Unlike a take, it outlives an undo."""

from dataclasses import dataclass

from bpy.types import Scene


@dataclass
class OverlayState:
    is_written: bool = False  # The mesh holds the frame that is being rendered.
    is_directed: bool = False  # A video is in charge of the mesh.


_states: dict[int, OverlayState] = {}


def state_of(scene: Scene) -> OverlayState:
    return _states.setdefault(scene.session_uid, OverlayState())


def forget() -> None:
    _states.clear()
