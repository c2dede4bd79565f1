"""What we set on a face directly, since no bone of the rig does it: shape keys, and eyes that are objects."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ...basics.arrays import Floats
from ...basics.geometry import inverse
from ...motion.body.skeleton import EYES, Feature, Joint, Pose
from ..data.other_add_ons import is_alive
from .armature.bones import NO_BONE
from .armature.frames import rotation_of
from .fitting.amounts import BROWS
from .fitting.drive import Mouth
from .lid_keys import LidKeys, lengthen_slider
from .plan import Plan
from .skin import LOOK_KEY_SWEEP, brow_keys, delta_turn_of, eye_objects, jaw_keys, look_keys, mount_of, surprise_keys

# A shape key at 1 is the most that a face can do, and speech does less.
_BROW_KEY_SHARE = 0.7
_JAW_KEY_SHARE = 0.6
# A custom property of an eye, while we turn it: its own delta rotation.
_OWN_TURN = "ava_own_turn"
# A shape key follows the pose's face, or how far each eye has turned to the right, and then up.
_COLUMNS = len(Feature) + 4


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
        are_boneless = bool(fit.skin.eyes and fit.skin.eyes.are_boneless)
        eyes = eye_objects(obj, meshes) if are_boneless else []
        self._mirror = np.sign(fit.scale)
        self._mounts = {eye: rotation_of(fit.rests[NO_BONE] @ mount_of(eye)) for eye in eyes}
        self._shaped = {mesh.data.shape_keys: mesh.name for mesh in meshes if mesh.data.shape_keys}
        looks = look_keys(meshes) if are_boneless and not eyes else []
        keyed = [(block, _look_gains(*look)) for block, *look in looks] + _expressions(plan, meshes)
        self._keys = [(block.id_data, block.name, gains) for block, gains in keyed]
        self._lids: list[tuple[Any, LidKeys]] = []
        if not (fit.rig_map["lid_l"] or fit.rig_map["lid_r"]):
            eye_bones = fit.rig_map["eye_l"], fit.rig_map["eye_r"]
            lids = ((mesh.data.shape_keys, LidKeys.of(mesh, eye_bones, bool(looks))) for mesh in meshes)
            self._lids = [(shapes, keys) for shapes, keys in lids if keys.names]
        self.is_empty = not (self._keys or self._lids or eyes)

    @property
    def settings(self) -> list[Setting]:
        blocks = [Setting(block, "value") for block in self._blocks()]
        return blocks + [Setting(eye, delta_turn_of(eye)) for eye in filter(is_alive, self._mounts)]

    def borrow(self) -> dict[str, float]:
        """Note the user's own values. Those of the shape keys are returned, to be kept."""
        for eye in filter(is_alive, self._mounts):
            eye[_OWN_TURN] = getattr(eye, delta_turn_of(eye))[:]
        for shapes, keys in self._lids:
            for block in filter(None, (_block(shapes, name) for name in keys.reversed)):
                lengthen_slider(block)
        own = {block.name: block.value for block in self._blocks()}
        namesakes = ((mesh, _block(shapes, name)) for shapes, mesh in self._shaped.items() for name in own)
        return own | {_on(mesh, one.name): one.value for mesh, one in namesakes if one and one.value != own[one.name]}

    def show(self, pose: Pose, row: int, own_values: Mapping[str, float]) -> None:
        in_head = inverse(pose.rotation[row, Joint.HEAD]) @ pose.rotation[row, EYES]
        right, _, up = np.arcsin(np.clip(in_head[:, :, 1], -1, 1)).T / LOOK_KEY_SWEEP
        sides, face = slice(None, None, int(self._mirror)), pose.face[row].tolist()
        amounts = np.array([*face, *right[sides] * self._mirror, *up[sides]])
        values = [(shapes, name, min(max(float(gains @ amounts), 0.0), 1.0)) for shapes, name, gains in self._keys]
        for shapes, keys in self._lids:
            values += [(shapes, *one) for one in keys.values(face[Feature.LIDS], face[Feature.RIDING])]
        for shapes, name, added in values:
            if block := _block(shapes, name):
                own = own_values.get(_on(self._shaped[shapes], name), own_values.get(name, 0.0))
                block.value = own + (1 - own) * added
        for (eye, mount), turn in zip(self._mounts.items(), in_head[sides], strict=False):
            if is_alive(eye):
                _turn(eye, Matrix((inverse(mount) @ turn @ mount).tolist()))

    def _blocks(self) -> list[Any]:
        named = [(shapes, name) for shapes, name, _ in self._keys]
        named += [(shapes, name) for shapes, keys in self._lids for name in keys.names]
        return list(filter(None, (_block(*one) for one in dict.fromkeys(named))))


def give_back_face(meshes: Sequence[Any], own_values: Mapping[str, float]) -> None:
    for mesh in meshes:
        shapes = mesh.data.shape_keys
        for name, value in own_values.items() if shapes else ():
            if block := shapes.key_blocks.get(name):
                block.value = own_values.get(_on(mesh.name, name), value)
        if _OWN_TURN in mesh:
            own = mesh.pop(_OWN_TURN)[:]
            setattr(mesh, "delta_rotation_quaternion" if len(own) == 4 else "delta_rotation_euler", own)


def _expressions(plan: Plan, meshes: Sequence[Any]) -> list[tuple[Any, Floats]]:
    """The keys of brows and mouth, each with its gains."""
    keyed, share = [], plan.drive.mouth.keys
    if plan.drive.lively and not any(flex.gains[BROWS] for flex in plan.flexes):
        keyed = [(block, _only(Feature.BROWS) * _BROW_KEY_SHARE) for block in brow_keys(meshes)]
        # A whole expression stands in for brows. It opens the mouth too, which may be another's.
        if not keyed and plan.drive.mouth != Mouth():
            keyed = [(block, _only(Feature.FRIGHT)) for mesh in meshes for block in surprise_keys(mesh)]
    if share:
        keyed += [(block, _only(Feature.JAW) * _JAW_KEY_SHARE * share) for mesh in meshes for block in jaw_keys(mesh)]
    return keyed


def _block(shapes: Any, name: str) -> Any:
    """Or None."""
    return shapes.key_blocks.get(name) if is_alive(shapes) else None


def _on(mesh: str, key: str) -> str:
    """Own values go by a key's name, and by this where a mesh has another value under that name."""
    return f"{mesh}\n{key}"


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
    return np.concatenate([np.zeros(len(Feature)), shares * right, shares * up])
