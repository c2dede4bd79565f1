"""Reads the exported character on some frames of each clip, for the contact sheet."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import transformed
from ....basics.progress import Work
from ....files.png import as_png
from ....football.clips import Clip
from ....motion.body.skeleton import PARENT
from ....presentation.football.contact_sheet import Figure, frames_shown, row_of
from ...data.units import frames_per_second
from ...overlays import font
from ...rig.armature.bones import read_all
from .game_rig import GameRig
from .stand_in import HALF_TURN
from .workshop import Workshop

_STICK_SHARE = 0.02  # Of the stature: half the thickness of a limb that has no skin.


def contact_sheet(shop: Workshop, rig: GameRig, clips: Sequence[Clip], stature: float, in_place: bool) -> Work[bytes]:
    """A PNG file's contents."""
    shop.undo.callback(font.tidy)
    rows = []
    for clip, action in zip(clips, rig.actions, strict=True):
        figures = []
        for frame in frames_shown(clip):
            rig.show(action, frame)
            skins = [_triangles(shop.evaluated(skin)) @ HALF_TURN * shop.unit for skin in rig.skins]
            if sum(map(len, skins)):
                figures.append(Figure(frame, np.concatenate(skins) - (0 if in_place else clip.travel[frame])))
            else:
                figures.append(Figure(frame, _sticks(clip.poses.position[frame], _STICK_SHARE * stature)))
        rows.append(row_of(clip, figures, stature, frames_per_second(shop.scene), font.outline))
        yield len(rows) / len(clips)
    return as_png(np.concatenate(rows))


def _triangles(evaluated: Any) -> Floats:
    """(T, 3, 3) In the world."""
    mesh = evaluated.data
    points = transformed(np.array(evaluated.matrix_world), read_all(mesh.vertices, "co", 3))
    return points[read_all(mesh.loop_triangles, "vertices", 3, np.int32)]


def _sticks(joints: Floats, radius: float) -> Floats:
    """(T, 3, 3) Three crossed blades from each joint's parent to it."""
    starts, ends = joints[PARENT], joints
    return np.concatenate([np.stack([starts - way, starts + way, ends], axis=1) for way in radius * np.eye(3)])
