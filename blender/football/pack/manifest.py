"""The JSON file beside a pack: what glTF and FBX have no place for."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ....basics.arrays import Floats
from ....basics.errors import AvaError
from ....football.clips import Clip
from .stand_in import HALF_TURN

_KIND = "ava_clips"
_FORMAT = 1
_DECIMALS = 4
_AXES = "Blender's, in metres: Z is up, the keeper faces -Y, and his left is +X"


def manifest_of(clips: Sequence[Clip], root: str, fps: float, in_place: bool) -> bytes:
    head = {"kind": _KIND, "format": _FORMAT, "fps": fps, "axes": _AXES, "root_bone": root, "in_place": in_place}
    return json.dumps(head | {"clips": {clip.name: _entry(clip, fps, in_place) for clip in clips}}, indent=2).encode()


def check_ours(path: Path) -> None:
    """The user named only the export, so no other file of theirs may give way to this one."""
    if path.is_file() and f'"{_KIND}"'.encode() not in path.read_bytes():
        raise AvaError(f"The clips' markers would replace '{path}', which is not a pack's. Choose another name.")


def _entry(clip: Clip, fps: float, in_place: bool) -> dict[str, Any]:
    markers = {name: {"frame": at, "seconds": round(at / fps, _DECIMALS)} for name, at in clip.markers.items()}
    entry = {
        "move": clip.move,
        "frames": clip.frames,
        "seconds": round((clip.frames - 1) / fps, _DECIMALS),
        "loops": clip.loops,
        "travel": _point(clip.travel[-1]),
        "markers": markers,
    }
    if clip.ball is not None:
        path = clip.ball if in_place else clip.ball + clip.travel
        entry |= {
            f"ball_at_{name}": _point(path[clip.markers[name]]) for name in ("touch", "release") if name in markers
        }
        entry["ball_radius"] = round(clip.ball_radius, _DECIMALS)
    return entry


def _point(point: Floats) -> list[float]:
    return [round(value, _DECIMALS) + 0.0 for value in (HALF_TURN @ point).tolist()]
