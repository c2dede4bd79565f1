"""What we set on a face directly, since no bone of the rig does it: shape keys, and eyes that are objects."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ...basics.arrays import Floats
from ...basics.geometry import inverse
from ...motion.body.skeleton import EYES, Joint, Pose
from ..data.other_add_ons import is_alive
from .armature.bones import NO_BONE
from .armature.frames import rotation_of
from .fitting.amounts import BROWS
from .plan import Plan
from .skin import LOOK_KEY_SWEEP, blink_keys, brow_keys, delta_turn_of, eye_mount, eye_objects, look_keys

# A shape key at 1 is the most that a face can do, and speech does less.
_BROW_KEY_SHARE = 0.7
# A custom property of an eye, while we turn it: its own delta rotation.
_OWN_TURN = "ava_own_turn"
# A shape key follows the lids, the brows, or how far each eye has turned to the right, and then up.
_LIDS_COLUMN = 0
_BROWS_COLUMN = 1
_COLUMNS = 6


class Setting(NamedTuple):
    """A property of a shape key or of an object."""

    holder: Any
    name: str

    @property
    def path(self) -> str:
        return self.holder.path_from_id(self.name)

    def values(self, owner: Any = None) -> list[float]:
        """As `owner`, such as the evaluated data, has them; or else the holder itself."""
        return np.ravel(owner.path_resolve(self.path) if owner else getattr(self.holder, self.name)).tolist()


class Face:
    """Shape keys are looked up each time, because another add-on may have freed them."""

    def __init__(self, obj: Any, plan: Plan, meshes: Sequence[Any]) -> None:
        fit = plan.fit
        has_lid_bones = fit.rig_map["lid_l"] or fit.rig_map["lid_r"]
        has_brow_bones = any(flex.gains[BROWS] for flex in plan.flexes)
        are_boneless = bool(fit.skin.eyes and fit.skin.eyes.are_boneless)
        eyes = eye_objects(obj, meshes) if are_boneless else []
        self._mirror = np.sign(fit.scale)
        self._mounts = {eye: rotation_of(fit.rests[NO_BONE] @ eye_mount(eye)) for eye in eyes}
        keyed = [(block, _only(_LIDS_COLUMN)) for block in ([] if has_lid_bones else blink_keys(meshes))]
        if plan.drive.lively and not has_brow_bones:
            keyed += [(block, _only(_BROWS_COLUMN) * _BROW_KEY_SHARE) for block in brow_keys(meshes)]
        if are_boneless and not eyes:
            keyed += [(block, _look_gains(*look)) for block, *look in look_keys(meshes)]
        self._keys = [(block.id_data, block.name, gains) for block, gains in keyed]
        self.is_empty = not (self._keys or eyes)

    @property
    def settings(self) -> list[Setting]:
        blocks = [Setting(block, "value") for block, _ in self._blocks()]
        return blocks + [Setting(eye, delta_turn_of(eye)) for eye in filter(is_alive, self._mounts)]

    def borrow(self) -> dict[str, float]:
        """Note the user's own values. Those of the shape keys are returned by name, to be kept."""
        for eye in filter(is_alive, self._mounts):
            eye[_OWN_TURN] = getattr(eye, delta_turn_of(eye))[:]
        return {block.name: block.value for block, _ in self._blocks()}

    def show(self, pose: Pose, row: int, own_values: Mapping[str, float]) -> None:
        in_head = inverse(pose.rotation[row, Joint.HEAD]) @ pose.rotation[row, EYES]
        right, _, up = np.arcsin(np.clip(in_head[:, :, 1], -1, 1)).T / LOOK_KEY_SWEEP
        sides = slice(None, None, int(self._mirror))
        amounts = np.array([pose.lids[row], pose.brows[row], *right[sides] * self._mirror, *up[sides]])
        for block, gains in self._blocks():
            own, added = own_values.get(block.name, 0.0), float(gains @ amounts)
            block.value = own + (1 - own) * (added if gains[_LIDS_COLUMN] else min(max(added, 0.0), 1.0))
        for (eye, mount), turn in zip(self._mounts.items(), in_head[sides], strict=False):
            if is_alive(eye):
                _turn(eye, Matrix((inverse(mount) @ turn @ mount).tolist()))

    def _blocks(self) -> list[tuple[Any, Floats]]:
        found = ((shapes.key_blocks.get(name), gains) for shapes, name, gains in self._keys if is_alive(shapes))
        return [(block, gains) for block, gains in found if block]


def give_back_face(meshes: Sequence[Any], own_values: Mapping[str, float]) -> None:
    for mesh in meshes:
        shapes = mesh.data.shape_keys
        for name, value in own_values.items() if shapes else ():
            if block := shapes.key_blocks.get(name):
                block.value = value
        if _OWN_TURN in mesh:
            own = mesh.pop(_OWN_TURN)[:]
            setattr(mesh, "delta_rotation_quaternion" if len(own) == 4 else "delta_rotation_euler", own)


def _turn(eye: Any, turn: Matrix) -> None:
    """On top of its own delta rotation."""
    own, mode = eye[_OWN_TURN][:], eye.rotation_mode
    if mode == "QUATERNION":
        eye.delta_rotation_quaternion = turn.to_quaternion() @ Quaternion(own)
    else:
        eye.delta_rotation_euler = (turn @ Euler(own, mode).to_matrix()).to_euler(mode)


def _only(amount: int) -> Floats:
    return np.eye(_COLUMNS)[amount]


def _look_gains(side: int, right: int, up: int) -> Floats:
    """`side` is -1 for the left eye, 1 for the right, and 0 for both."""
    shares = np.array([1 - side, 1 + side]) / 2
    return np.concatenate([[0.0, 0.0], shares * right, shares * up])
