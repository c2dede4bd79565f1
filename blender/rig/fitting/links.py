"""Which of the user's bones we drive, and how. Bones that are not listed keep their own animation."""

from dataclasses import dataclass

import numpy as np

from ....motion.body.parts import PART_OF_JOINT, Part
from ....motion.body.skeleton import JOINTS, PARENT, Joint
from ..armature.bones import NO_BONE
from ..detection.rigify import rigify_controls, rigify_knee
from .drive import Drive
from .fit import Fit

# In place of a joint: the ground under the body, which a root bone follows.
ROOT = JOINTS


@dataclass(frozen=True)
class Link:
    """A bone that follows a joint in the world. NO_BONE is the object itself."""

    bone: int
    joint: int
    # "turn": its rotation. "move": its location. "place": both. "swivel": the rotation from which its own IK starts.
    mode: str

    @property
    def turns(self) -> bool:
        return self.mode != "move"

    @property
    def moves(self) -> bool:
        return self.mode in ("move", "place")


def driven_joints(fit: Fit, drive: Drive) -> list[int]:
    upright = fit.rig_map.has_arms or fit.rig_map.has_legs
    # The core leaves a quadruped's back alone.
    moved = [joint for joint in range(JOINTS) if PART_OF_JOINT[joint] in (Part.SPINE, *drive.limbs)]
    moved = [joint for joint in moved if not (joint == Joint.HEAD and "head" in fit.rig_map.wiring.stuck)]
    return [joint for joint in moved if fit.body.present[0, joint] and (upright or joint >= Joint.NECK)]


def links_of(fit: Fit, drive: Drive) -> list[Link]:
    index, wanted = fit.bones.index, driven_joints(fit, drive)
    named = (*drive.handles, *[(drive.root, ROOT, "place")] * bool(drive.root))
    handles = [Link(index[name], joint, mode) for name, joint, mode in named if name in index]
    if not fit.rig_map.is_control_rig:
        return _known_links(fit, drive, wanted) + handles
    found = (link for link in fit.rig_map.wiring.links if link[1] in wanted)
    return [Link(index[name], joint, mode) for name, joint, mode in found if name in index] + handles


def _known_links(fit: Fit, drive: Drive, wanted: list[int]) -> list[Link]:
    """Of a plain rig, or of Rigify's."""
    links, driven = list[Link](), dict[int, int]()
    for joint in np.flatnonzero(fit.body.present[0]).tolist():
        bone = int(fit.own_bones[joint])
        if bone == NO_BONE and joint != Joint.HEAD:
            continue
        if bone != NO_BONE and (controls := rigify_controls(fit.bones, bone)):
            links += [Link(control, joint, mode) for control, mode in controls if joint in wanted]
            continue
        # What carries the bone in the rig may not be what carries the joint in a human: a Biped's clavicle, say.
        carrier = next((driven[one] for one in fit.bones.lineage(bone) if one in driven), None)
        stray = carrier != next((one for one in _ancestors(joint) if one in driven.values()), None)
        if joint in wanted or (stray and carrier is not None):
            links.append(Link(bone, joint, "place" if stray or joint in (Joint.HIPS, *drive.shifted) else "turn"))
            driven[bone] = joint
    if Part.LEGS in drive.limbs and (Part.LEGS not in drive.theirs or Part.LEGS in drive.timed):
        # Rigify's IK shortens a leg as it bends it, which would leave a walker's knees 10 degrees too straight.
        knees = {
            int(joint): rigify_knee(fit.bones, int(fit.own_bones[joint])) for joint in (Joint.SHIN_L, Joint.SHIN_R)
        }
        links += [Link(bone, joint, "move") for joint, bone in knees.items() if bone != NO_BONE]
    return links


def _ancestors(joint: int) -> list[int]:
    return [int(PARENT[joint]), *_ancestors(int(PARENT[joint]))] if joint != Joint.HIPS else []
