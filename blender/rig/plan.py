"""Lays out a helper armature for a rig.

Imported bones point anywhere, so IK is never put on them. The helper has clean bones between the joints, which IK takes
to the visible targets, and on those a child in the orientation of each driven bone, which that bone copies. Every
helper bone is a unit along y at rest and gets its place from its pose, so one armature serves all rigs of a kind.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha1

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import IDENTITY, frame_from
from ...motion.body.skeleton import Joint
from .armature import names
from .armature.bones import NO_BONE
from .armature.frames import rotation_of
from .armature.rig_map import JOINT_ROLES
from .fitting.drive import Drive
from .fitting.fit import Fit
from .fitting.flexes import NO_JOINT, Flex, flexes_of
from .fitting.links import ROOT, Link, driven_joints, links_of

NO_PARENT = -1
# What a strut points at, besides a joint.
NOTHING = -1
GAZE = -2


@dataclass(frozen=True)
class Strut:
    """A helper bone that rides on a joint."""

    name: str
    parent: int
    joint: int
    turn: Floats = field(default_factory=IDENTITY.copy)  # In the joint's frame.
    shift: Floats = field(default_factory=lambda: np.zeros(3))
    toward: int = NOTHING  # Toward a joint, it is also stretched to reach it.
    constraint: str = ""  # The type of its constraint, and the part that is the target of that.
    target: str = ""
    roll: Flex | None = None  # What it adds to its turn.


@dataclass(frozen=True, eq=False)
class Plan:
    fit: Fit
    drive: Drive
    links: list[Link]
    flexes: list[Flex]
    struts: list[Strut]
    targets: dict[str, int]  # The joint of each target other than the gaze's.
    sensors: dict[str, int]
    needs_space: bool  # In the world's space, an unevenly scaled object would shear the bones that we turn.
    digest: str  # Changes when the helpers or constraints must.

    @property
    def layout(self) -> list[tuple[str, int]]:
        """The name and parent of each helper bone: the struts, then one for each flex."""
        flexes = [(flex_name(at), NO_PARENT) for at in range(len(self.flexes))]
        return [(strut.name, strut.parent) for strut in self.struts] + flexes

    @property
    def driven_bones(self) -> set[int]:
        return {link.bone for link in self.links} | {flex.bone for flex in self.flexes}

    @property
    def root(self) -> int:
        """The bone that travels with the body, or NO_BONE."""
        return next((link.bone for link in self.links if link.joint == ROOT), NO_BONE)

    @property
    def parts(self) -> list[str]:
        return [names.HELPER, names.GAZE_TARGET, *self.targets, *self.sensors, *[names.SPACE] * self.needs_space]


def link_name(index: int) -> str:
    return f"follow {index}"


def flex_name(index: int) -> str:
    return f"flex {index}"


@lru_cache(maxsize=256)
def plan_of(fit: Fit, drive: Drive) -> Plan:
    links = links_of(fit, drive)
    # A baked rig keeps its drive, though its bones may have been renamed or remapped since.
    unlinked = set(fit.bones.names) - {fit.bones.names[link.bone] for link in links if link.bone != NO_BONE}
    drive = replace(drive, played=tuple(name for name in drive.played if name in unlinked))
    flexes = flexes_of(fit, drive)
    # A bone that copies a joint cannot flex as well, so its strut does.
    rolls = {flex.bone: flex for flex in flexes if any(link.bone == flex.bone for link in links)}
    flexes = [flex for flex in flexes if flex.bone not in rolls]
    struts, targets = _mechanism(fit, driven_joints(fit, drive))
    on_joint = {strut.joint: at for at, strut in enumerate(struts)}
    for at, link in enumerate(links):
        rest = fit.rests[link.bone]
        if link.joint == ROOT:
            parent, shift = NO_PARENT, rest[:3, 3]
        else:
            parent = on_joint.get(link.joint, on_joint.get(Joint.HIPS, NO_PARENT))
            shift = rest[:3, 3] - fit.body.rest[0, link.joint]
        struts.append(Strut(link_name(at), parent, link.joint, rotation_of(rest), shift, roll=rolls.get(link.bone)))
    sensing = [Joint.HEAD, *(joint for joint in (Joint.HAND_L, Joint.HAND_R) if joint in targets.values())]
    sensors = {names.sensor_part(JOINT_ROLES[joint]): int(joint) for joint in sensing}
    needs_space = fit.is_uneven and fit.scale > 0 and len(fit.bones) > 0
    flexed = [flex.bone if flex.follows == NO_JOINT else (flex.bone, flex.follows) for flex in flexes]
    essentials = drive.name, fit.rig_map.bones, fit.rig_map.forward, links, flexed, needs_space
    digest = sha1(repr(essentials).encode()).hexdigest()
    return Plan(fit, drive, links, flexes, struts, targets, sensors, needs_space, digest)


def _mechanism(fit: Fit, driven: list[int]) -> tuple[list[Strut], dict[str, int]]:
    struts: list[Strut] = []
    targets: dict[str, int] = {}
    root = NO_PARENT
    if Joint.HIPS in driven:
        root, target = 0, names.target_part("hips")
        targets[target] = Joint.HIPS
        struts.append(Strut("hips", NO_PARENT, Joint.HIPS, constraint="COPY_TRANSFORMS", target=target))
    for joint in [eye for eye in (Joint.EYE_L, Joint.EYE_R) if eye in driven] or [Joint.HEAD]:
        struts.append(
            Strut(JOINT_ROLES[joint], root, joint, toward=GAZE, constraint="DAMPED_TRACK", target=names.GAZE_TARGET)
        )

    rest, hinges = fit.body.rest[0], np.concatenate([fit.body.elbow_axis[0], fit.body.knee_axis[0]])
    for upper, hinge in zip((Joint.UPPER_ARM_L, Joint.UPPER_ARM_R, Joint.THIGH_L, Joint.THIGH_R), hinges, strict=True):
        if upper not in driven:
            continue
        lower, end, first = upper + 1, upper + 2, len(struts)
        target = names.target_part(JOINT_ROLES[end])
        targets[target] = end
        turns = frame_from(rest[[lower, end]] - rest[[upper, lower]], hinge)
        struts += [
            Strut(JOINT_ROLES[upper], root, upper, turns[0], toward=lower),
            Strut(JOINT_ROLES[lower], first, lower, turns[1], toward=end, constraint="IK", target=target),
            Strut(JOINT_ROLES[end], first + 1, end, constraint="COPY_ROTATION", target=target),
        ]
    return struts, targets
