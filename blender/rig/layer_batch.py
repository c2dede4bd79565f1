"""Lays the clips that play on bodies over the bones that we do not map, by way of those bones' flexes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import IDENTITY, from_quaternion, inverse, rotate, slerp, to_quaternion, unrotate
from ...motion.body.skeleton import Joint
from ...motion.clips.clip import LOCATION, ROTATION, SCALE, UNPOSED, bases_between
from ...motion.clips.layers import Layer, Layers
from .armature.bones import read_all
from .armature.frames import as_matrices, rotation_of
from .fitting.amounts import BROWS, LIDS
from .fitting.drive import ARM_PARTS
from .fitting.fit import Fit
from .joints import joint_carrying
from .part_bones import finger_bones
from .plan import Plan

_LEAST_SCALE = 1e-6


class Clipping(NamedTuple):
    """All that settles those bones at one time."""

    layers: Layers
    own: Floats | None  # See `SceneSample.own_bases`.


class _Rig(NamedTuple):
    """Of the B bones that play with its clips."""

    places: dict[str, int]
    own: slice  # Among the own bases of all.
    flexes: Ints  # (B,) Among the flexes of all.
    joints: Ints  # (B,) That carries each.
    stays_on_top: Bools  # (B,) Its flex is a blink or a raised brow, and lies over the clips.


class LayerBatch:
    def __init__(self, plans: Sequence[Plan], rows: Sequence[int]) -> None:
        """`plans` are of all agents, of which `rows` are the live ones."""
        self._rigs: dict[int, _Rig] = {}
        firsts, flexed = np.cumsum([0, *(len(plan.drive.played) for plan in plans)]).tolist(), 0
        for row in rows:
            plan, names = plans[row], plans[row].drive.played
            if names:
                flex_of = {plan.fit.bones.names[flex.bone]: at for at, flex in enumerate(plan.flexes)}
                self._rigs[row] = _Rig(
                    {name: at for at, name in enumerate(names)},
                    slice(firsts[row], firsts[row + 1]),
                    np.array([flexed + flex_of[name] for name in names]),
                    _joints_carrying(plan.fit, names),
                    np.array([plan.flexes[flex_of[name]].gains[[LIDS, BROWS]].any() for name in names]),
                )
            flexed += len(plan.flexes)

    def lay_over(self, shift: Floats, turn: Floats, clipping: Clipping | None) -> Floats:
        """Changes what the flexes add, (n, 3) and (n, 3, 3), in place. Returns the scale (n, 3) that they add."""
        scale = np.ones((len(shift), 3))
        if clipping is None or clipping.own is None:
            return scale
        for row in {layer.row for layer in clipping.layers}.intersection(self._rigs):
            rig = self._rigs[row]
            on_top = rig.flexes[rig.stays_on_top]
            last_shift, last_turn = shift[on_top], turn[on_top]
            shift[on_top], turn[on_top] = 0.0, IDENTITY
            for layer in (one for one in clipping.layers if one.row == row):
                bones, bases = _bases_of(layer, rig)
                own, at, weight = clipping.own[rig.own][bones], rig.flexes[bones], layer.weight[rig.joints[bones]]
                own_turn = from_quaternion(own[:, ROTATION])
                size = np.where(np.abs(own[:, SCALE]) < _LEAST_SCALE, _LEAST_SCALE, own[:, SCALE])
                moved = unrotate(own_turn, bases[:, LOCATION] - own[:, LOCATION]) / size
                shift[at] += (moved - shift[at]) * weight[:, None]
                turn[at] = slerp(turn[at], inverse(own_turn) @ from_quaternion(bases[:, ROTATION]), weight)
                scale[at] += (bases[:, SCALE] / size - scale[at]) * weight[:, None]
            shift[on_top] += rotate(turn[on_top], last_shift * scale[on_top])
            turn[on_top] = turn[on_top] @ last_turn
        return scale


def read_bases(obj: Any, places: Sequence[int]) -> Floats:
    """(B, 10) Of the bones at those places in its pose, as in `Clip.bases`."""
    return bases_from(*(read_all(obj.pose.bones, *one)[places] for one in (("matrix_basis", 16), ("scale", 3))))


def bases_from(columns: Floats, scale: Floats) -> Floats:
    """(..., 10) from matrices (..., 16), which do not tell which axes of `scale` (..., 3) are mirrored."""
    matrices = as_matrices(columns)
    turn = to_quaternion(rotation_of(matrices[..., :3, :3] * np.copysign(1.0, scale)[..., None, :]))
    return np.concatenate([matrices[..., :3, 3], turn, scale], axis=-1)


def _bases_of(layer: Layer, rig: _Rig) -> tuple[Ints, Floats]:
    """Those of the rig's bones that it plays, and their bases."""
    if (clip := layer.clip) is None:
        return np.arange(len(rig.places)), np.tile(UNPOSED, (len(rig.places), 1))
    shared = [at for at, name in enumerate(clip.bones) if name in rig.places]
    first, second, share = clip.around(layer.frame)
    bases = bases_between(clip.bases[first, shared], clip.bases[second, shared], share) if shared else clip.bases[0, :0]
    return np.array([rig.places[clip.bones[at]] for at in shared], int), bases


def _joints_carrying(fit: Fit, names: Sequence[str]) -> Ints:
    hands = zip(ARM_PARTS, (Joint.HAND_L, Joint.HAND_R), strict=True)
    fingers = {fit.bones.names[bone]: hand for arm, hand in hands for bone in finger_bones(fit, arm)}
    return np.array([fingers.get(name) or joint_carrying(fit, name) or Joint.HIPS for name in names])
