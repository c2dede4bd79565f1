"""Lays the clips that play on bodies over the bones that we do not map, by way of those bones' flexes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import from_quaternion, inverse, rotate, slerp, to_quaternion, unrotate
from ...motion.body.skeleton import Joint
from ...motion.clips.clip import LOCATION, ROTATION, SCALE, UNPOSED, Clip, bases_between
from ...motion.clips.layers import AT_REST, Layers
from ...simulation.scene.source import SceneSource
from .armature.bones import read_all
from .armature.frames import as_matrices, rotation_of
from .fitting.amounts import BROWS, LIDS, LOWER_LIDS, TOES
from .fitting.drive import ARM_PARTS
from .fitting.fit import Fit
from .joints import joint_carrying
from .part_bones import finger_bones
from .plan import Plan

_LEAST_SCALE = 1e-6


class Clipping(NamedTuple):
    """All that settles those bones at one time."""

    layers: Layers
    time: float
    samples: SceneSource


class _Rig(NamedTuple):
    """Of the B bones that play with its clips."""

    places: dict[str, int]
    own: slice  # Among the own bases of all.
    flexes: Ints  # (B,) Among the flexes of all.
    joints: Ints  # (B,) That carries each.
    stays_on_top: Bools  # (B,) Its flex is a blink, a raised brow or a bent toe, and lies over the clips.
    is_toe: Bools  # (B,) The pose has its bend, so a clip only puts it at rest.


class LayerBatch:
    def __init__(self, plans: Sequence[Plan], rows: Sequence[int]) -> None:
        """`plans` are of all agents, of which `rows` are the live ones."""
        self._rigs: dict[int, _Rig] = {}
        firsts, flexed = np.cumsum([0, *(len(plan.drive.played) for plan in plans)]).tolist(), 0
        for row in rows:
            plan, names = plans[row], plans[row].drive.played
            if names:
                flex_of = {plan.fit.bones.names[flex.bone]: at for at, flex in enumerate(plan.flexes)}
                gains = np.array([plan.flexes[flex_of[name]].gains for name in names])
                self._rigs[row] = _Rig(
                    {name: at for at, name in enumerate(names)},
                    slice(firsts[row], firsts[row + 1]),
                    np.array([flexed + flex_of[name] for name in names]),
                    _joints_carrying(plan.fit, names),
                    np.count_nonzero(gains[:, [LIDS, LOWER_LIDS, BROWS, TOES, TOES + 1]], axis=1) > 0,
                    np.count_nonzero(gains[:, [TOES, TOES + 1]], axis=1) > 0,
                )
            flexed += len(plan.flexes)

    def lay_over(self, shift: Floats, turn: Floats, clipping: Clipping | None) -> Floats:
        """Changes what the flexes add, (n, 3) and (n, 3, 3), in place. Returns the scale (n, 3) that they add."""
        scale = np.ones((len(shift), 3))
        if clipping is None or not clipping.layers:
            return scale
        for row in {layer.row for layer in clipping.layers}.intersection(self._rigs):
            rig, layers = self._rigs[row], [layer for layer in clipping.layers if layer.row == row]
            own = _own_bases(rig, clipping.samples, clipping.time)
            basis, flex = _Basis.of(own), _Basis(shift[rig.flexes], turn[rig.flexes], scale[rig.flexes])
            for layer in (one for one in layers if one.clip is None):
                basis.mix(slice(None), _own_bases(rig, clipping.samples, layer.frame), layer.weight[rig.joints])
            basis.add(~rig.stays_on_top, flex)
            for layer in layers:
                if layer.clip is not None:
                    bones, bases = _bases_of(layer.clip, layer.frame, rig)
                    basis.mix(bones, bases, layer.weight[rig.joints[bones]])
            basis.add(rig.stays_on_top, flex)
            shift[rig.flexes], turn[rig.flexes], scale[rig.flexes] = basis.added_to(_Basis.of(own))
        return scale


class _Basis(NamedTuple):
    """Of B bones."""

    location: Floats
    rotation: Floats
    scale: Floats

    @classmethod
    def of(cls, bases: Floats) -> "_Basis":
        bases = bases.astype(float)
        return cls(bases[:, LOCATION], from_quaternion(bases[:, ROTATION]), bases[:, SCALE])

    def mix(self, bones: Ints | slice, bases: Floats, weight: Floats) -> None:
        other = _Basis.of(bases)
        self.location[bones] += (other.location - self.location[bones]) * weight[:, None]
        self.rotation[bones] = slerp(self.rotation[bones], other.rotation, weight)
        self.scale[bones] += (other.scale - self.scale[bones]) * weight[:, None]

    def add(self, bones: Bools, flex: "_Basis") -> None:
        self.location[bones] += rotate(self.rotation, flex.location * self.scale)[bones]
        self.rotation[bones] = (self.rotation @ flex.rotation)[bones]

    def added_to(self, own: "_Basis") -> "_Basis":
        """What a flex must add to `own` to give this."""
        size = np.where(np.abs(own.scale) < _LEAST_SCALE, _LEAST_SCALE, own.scale)
        location = unrotate(own.rotation, self.location - own.location) / size
        return _Basis(location, inverse(own.rotation) @ self.rotation, self.scale / size)


def read_bases(obj: Any, places: Sequence[int]) -> Floats:
    """(B, 10) Of the bones at those places in its pose, as in `Clip.bases`."""
    return bases_from(*(read_all(obj.pose.bones, *one)[places] for one in (("matrix_basis", 16), ("scale", 3))))


def bases_from(columns: Floats, scale: Floats) -> Floats:
    """(..., 10) from matrices (..., 16), which do not tell which axes of `scale` (..., 3) are mirrored."""
    matrices = as_matrices(columns)
    turn = to_quaternion(rotation_of(matrices[..., :3, :3] * np.copysign(1.0, scale)[..., None, :]))
    return np.concatenate([matrices[..., :3, 3], turn, scale], axis=-1)


def _own_bases(rig: _Rig, samples: SceneSource, time: float) -> Floats:
    bases = None if time == AT_REST else samples(time).own_bases
    return np.tile(UNPOSED, (len(rig.places), 1)) if bases is None else bases[rig.own]


def _bases_of(clip: Clip, frame: float, rig: _Rig) -> tuple[Ints, Floats]:
    """Those of the rig's bones that it plays, and their bases."""
    shared = [at for at, name in enumerate(clip.bones) if name in rig.places]
    bones, (first, second, share) = np.array([rig.places[clip.bones[at]] for at in shared], int), clip.around(frame)
    if not shared:
        return bones, np.empty((0, len(UNPOSED)))
    bases = bases_between(clip.bases[first, shared], clip.bases[second, shared], share)
    return bones, np.where(rig.is_toe[bones, None], UNPOSED, bases)


def _joints_carrying(fit: Fit, names: Sequence[str]) -> Ints:
    hands = zip(ARM_PARTS, (Joint.HAND_L, Joint.HAND_R), strict=True)
    fingers = {fit.bones.names[bone]: hand for arm, hand in hands for bone in finger_bones(fit, arm)}
    return np.array([fingers.get(name) or joint_carrying(fit, name) or Joint.HIPS for name in names])
