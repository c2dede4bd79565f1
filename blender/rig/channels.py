"""The transform channels of a rig's bones: which are keyed, which move, and which are off their rest."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import length, rotate
from ...motion.body.skeleton import FOREARMS, SHINS
from .armature.bones import NO_BONE, read_all
from .fitting.fit import Fit

# Importers round. Less than these is rest.
_TURN = np.radians(0.25)
_SHIFT = 5e-4  # Of the stature.
_GROWTH = 2e-3
_FOLDED = 0.1  # Of a joint's distance from its parent.
_CHANNEL = re.compile(
    r'pose\.bones\["(.*)"\]\.(location|scale|rotation_quaternion|rotation_euler|rotation_axis_angle)$'
)
AT_REST = {
    "location": (0, 0, 0),
    "scale": (1, 1, 1),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
}

Channel = tuple[int, str]  # A bone, and the name of one of its transform properties.


class HeldPose:
    """What a rig's pose and keys hold throughout, whatever the frame."""

    def __init__(self, obj: Any, fit: Fit, played: Iterable[Iterable[Any]]) -> None:
        """`played` has the curves of each action."""
        self._fit, pose = fit, obj.pose.bones
        places = {name: place for place, name in enumerate(pose.keys())}
        order = [places[name] for name in fit.bones.names]
        self._values = {name: read_all(pose, name, len(rest))[order] for name, rest in AT_REST.items()}
        self.keyed: set[Channel] = set()
        self.moving: set[Channel] = set()
        seen = set[tuple[Channel, int]]()
        for channel, curve in (one for curves in played for one in on_channels(fit, curves)):
            if channel not in self.moving:
                self._hold(channel, curve, (channel, curve.array_index) in seen)
            self.keyed.add(channel)
            seen.add((channel, curve.array_index))
        # The still channels that are off their rest.
        self.values: dict[Channel, Floats] = {
            (bone, name): values[bone]
            for name, values in self._values.items()
            for bone in np.flatnonzero(_is_off_rest(fit, name, values).any(axis=1)).tolist()
            if (bone, name) not in self.moving and _is_in_use(pose[order[bone]], name)
        }
        # An even scale above the hips is the size of the character, and no pose.
        self.sizes = {
            (bone, name)
            for (bone, name), values in self.values.items()
            if name == "scale" and np.ptp(values) < _GROWTH and fit.bones.carries(bone, int(fit.carriers[0]))
        }

    @property
    def off_rest(self) -> set[Channel]:
        return self.moving | (self.values.keys() - self.sizes)

    @property
    def is_folded(self) -> bool:
        """Whether it pulls both elbows and knees onto their parents, as keys of zero for every offset do."""
        bones, middles = self._fit.bones, self._fit.own_bones[np.r_[FOREARMS, SHINS]]
        rests = bones.local_rests[middles]
        offsets = rests[:, :3, 3] + rotate(rests[:, :3, :3], self._values["location"][middles])
        is_short = length(offsets) < _FOLDED * length(rests[:, :3, 3])
        return bool(not self.moving and self.keyed and NO_BONE not in middles and is_short.all())

    def _hold(self, channel: Channel, curve: Any, is_keyed_below: bool) -> None:
        (bone, name), values = channel, read_all(curve.keyframe_points, "co", 2)[:, 1]
        if is_keyed_below:
            values = np.append(values, self._values[name][bone, curve.array_index])
        is_generated = curve.sampled_points or any(one.type != "CYCLES" and not one.mute for one in curve.modifiers)
        if is_generated or np.ptp(values) > _tolerances(self._fit, name)[curve.array_index]:
            self.moving.add(channel)
        else:
            self._values[name][bone, curve.array_index] = values[0]


def on_channels(fit: Fit, curves: Iterable[Any]) -> Iterator[tuple[Channel, Any]]:
    for curve in curves:
        if (match := _CHANNEL.match(curve.data_path)) and (
            (bone := fit.bones.index.get(bpy.utils.unescape_identifier(match[1]))) is not None
        ):
            yield (bone, match[2]), curve


def leaves_rest(fit: Fit, channel: Channel, curve: Any) -> bool:
    name, values = channel[1], read_all(curve.keyframe_points, "co", 2)[:, 1]
    off = np.abs(values - AT_REST[name][curve.array_index]) > _tolerances(fit, name)[curve.array_index]
    return bool(off.any() or curve.sampled_points or any(one.type != "CYCLES" for one in curve.modifiers))


def stature_of(fit: Fit) -> float:
    """In the armature's units."""
    return float(fit.body.stature[0] / abs(fit.scale))


def _is_in_use(holder: Any, name: str) -> bool:
    """A bone keeps values for the rotation modes that it is not in, and a connected one ignores its location."""
    if name.startswith("rotation"):
        mode = holder.rotation_mode
        return name == (f"rotation_{mode.lower()}" if mode in ("QUATERNION", "AXIS_ANGLE") else "rotation_euler")
    return name == "scale" or not holder.bone.use_connect


def _is_off_rest(fit: Fit, name: str, values: Floats) -> Any:
    return np.abs(values - AT_REST[name]) > _tolerances(fit, name)


def _tolerances(fit: Fit, name: str) -> tuple[float, ...]:
    if name == "rotation_quaternion":
        # The first component tells nothing that the others do not, and may have either sign.
        return np.inf, *(_TURN / 2,) * 3
    if name == "rotation_axis_angle":
        return _TURN, *(np.inf,) * 3
    return (_SHIFT * stature_of(fit) if name == "location" else _GROWTH if name == "scale" else _TURN,) * 3
