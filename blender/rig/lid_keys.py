"""Lids that are shape keys: which keys of a mesh shut, widen and carry them, and how far."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Bools
from ...motion.body.skeleton import CLOSURE_PER_RADIAN
from ..data.animated import curves_played_by
from .detection.hints import hint_of
from .skin import LOOK_KEY_SWEEP, keys_named, vertical_look_keys

_BLINK = re.compile(
    r"blink|(eye|lid)s?([\W_](left|right|l|r))?[\W_]?(clos|shut)|close[\W_]?eye|まばたき", re.IGNORECASE
)
_WIDE = re.compile(
    r"eyes?([\W_](left|right|l|r))?[\W_]?(open[\W_]?)?(wide|spread)|wide[\W_]?eye|lid[\W_]?raise|びっくり",
    re.IGNORECASE,
)
_WIDE_KEY_CLOSURE = -0.4  # That a widening key has at 1.
_LEAST_BLINK = -0.4  # A blink key that is taken further back than this folds the lid.
_MOVED_SHARE = 0.1  # Of a key's longest move, from which a vertex counts as moved.
_MOST_VERTICES_ASKED = 60
# A custom property of shape keys: the user's own minimum of each slider that we have lengthened.
_OWN_MINIMA = "ava_own_minima"


@dataclass(frozen=True)
class LidKeys:
    """Of one mesh, by name."""

    blinks: list[str]
    wides: list[str]
    looks: dict[int, list[str]]  # Those that carry the lids, up at 1 and down at -1.
    sets_looks: bool  # Nothing else sets those.

    @classmethod
    def of(cls, mesh: Any, eye_bones: Collection[str], keys_turn_eyes: bool) -> "LidKeys":
        blinks, looks = keys_named(mesh, _BLINK), dict[int, list[str]]()
        for block, up in vertical_look_keys(mesh):
            moved = _moved_by(block)
            if _carries_lids(moved, blinks) and (keys_turn_eyes or not _has_eyeball(mesh, moved, eye_bones)):
                looks.setdefault(up, []).append(block.name)
        wides = [block.name for block in keys_named(mesh, _WIDE)]
        return cls([block.name for block in blinks], wides, looks, not keys_turn_eyes)

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.values(0.0, 0.0)]

    @property
    def reversed(self) -> list[str]:
        """The blink keys that must go below 0, for want of a key that widens."""
        return [] if self.wides else self.blinks

    def values(self, lids: float, riding: float) -> Iterator[tuple[str, float]]:
        """See `Pose.face`."""
        way = -1 if riding > 0 else 1
        carried = riding * (way in self.looks)
        rest = (lids - carried) / (1 - carried)
        yield from ((name, max(rest, 0.0 if self.wides else _LEAST_BLINK)) for name in self.blinks)
        yield from ((name, min(max(rest / _WIDE_KEY_CLOSURE, 0.0), 1.0)) for name in self.wides)
        # A blink takes the lids over, so that they shut no further than they should.
        look = min(abs(riding) / CLOSURE_PER_RADIAN / LOOK_KEY_SWEEP, 1.0) * (1 - max(rest, 0.0) * bool(self.blinks))
        for up, names in self.looks.items() if self.sets_looks else ():
            yield from ((name, look * (up == way)) for name in names)


def lengthen_slider(block: Any) -> None:
    """Blender holds keys to the slider's range too, so this lasts through a bake."""
    if block.slider_min > _LEAST_BLINK + 1e-6:
        shapes = block.id_data
        shapes[_OWN_MINIMA] = json.dumps(json.loads(shapes.get(_OWN_MINIMA, "{}")) | {block.name: block.slider_min})
        block.slider_min = _LEAST_BLINK


def give_back_sliders(mesh: Any) -> None:
    """But for those that a bake which the user has kept still needs."""
    shapes = mesh.data.shape_keys
    if not shapes or _OWN_MINIMA not in shapes or shapes.library:
        return
    animation, needed = shapes.animation_data, {}
    players = [animation, *(strip for track in animation.nla_tracks for strip in track.strips)] if animation else []
    curves = [curve for player in players if player.action for curve in curves_played_by(player)]
    for name, minimum in json.loads(shapes.pop(_OWN_MINIMA)).items():
        if (block := shapes.key_blocks.get(name)) and np.isclose(block.slider_min, _LEAST_BLINK):
            path = block.path_from_id("value")
            if any(key.co.y < minimum for curve in curves if curve.data_path == path for key in curve.keyframe_points):
                needed[name] = minimum
            else:
                block.slider_min = minimum
    if needed:
        shapes[_OWN_MINIMA] = json.dumps(needed)


def _moved_by(block: Any) -> Bools:
    """(V,)"""
    places = np.empty((2, 3 * len(block.data)), np.float32)
    for one, row in zip((block, block.relative_key), places, strict=True):
        one.data.foreach_get("co", row)
    moves = np.abs(places[0] - places[1]).reshape(-1, 3).max(axis=1)
    return moves > _MOVED_SHARE * moves.max(initial=0.0)


def _carries_lids(moved: Bools, blinks: list[Any]) -> bool:
    """As most do. A key that only slides an iris moves nothing that a blink does."""
    lids = np.any([_moved_by(block) for block in blinks], axis=0)
    return bool((moved & lids).any() or not (moved.any() and lids.any()))


def _has_eyeball(mesh: Any, moved: Bools, eye_bones: Collection[str]) -> bool:
    """Whether those vertices include some that an eye's bone or object turns already."""
    if hint_of(mesh.name).part == "eye":
        return True
    groups = {one.index for one in mesh.vertex_groups if one.name in eye_bones or hint_of(one.name).part == "eye"}
    rows = np.flatnonzero(moved)
    vertices = (mesh.data.vertices[row] for row in rows[:: len(rows) // _MOST_VERTICES_ASKED + 1].tolist())
    return any(one.group in groups and one.weight > 1 / 2 for vertex in vertices for one in vertex.groups)
