"""Which bones of a rig play with its agent's clips, besides the rotations of the joints that we map."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from ...motion.body.parts import Part
from ...motion.body.skeleton import Joint
from ..data import keys
from ..data.members import actions_of
from .armature.bones import NO_BONE
from .armature.own_animation import own_curves
from .channels import Channel, leaves_rest, on_channels
from .detection.rigify import is_rigify, rigify_machinery
from .fitting.drive import ARM_PARTS, Drive
from .fitting.fit import Fit
from .fitting.flexes import NO_JOINT, flexes_of
from .fitting.links import links_of
from .part_bones import PartBones, chains_of, finger_bones


def channels_moved(fit: Fit, curves: Iterable[Any]) -> set[Channel]:
    """Importers key every bone, so only those that leave their rest count, and fingers, which ours do not rest."""
    fingers, found = {bone for arm in ARM_PARTS for bone in finger_bones(fit, arm)}, set[Channel]()
    for channel, curve in on_channels(fit, curves):
        if channel not in found and not curve.is_empty and (channel[0] in fingers or leaves_rest(fit, channel, curve)):
            found.add(channel)
    return found


def with_clip_bones(obj: Any, fit: Fit, drive: Drive, covered: PartBones, posed_fingers: set[int]) -> Drive:
    """A strip's bones are among them, to be eased through its cuts, or played as a walk.

    So are `posed_fingers`, which a grip first puts at rest.
    """
    is_overruled = Part.LEGS in drive.limbs and Part.LEGS in drive.theirs
    played = [*map(keys.curves_of, actions_of(obj)), *(own_curves(obj) if drive.timed or is_overruled else ())]
    if not (drive.limbs and (played or posed_fingers)):
        return drive
    moved = channels_moved(fit, (curve for curves in played for curve in curves))
    taken = _in_the_pose(fit, drive, covered)
    names = tuple(fit.bones.names[bone] for bone in sorted(({bone for bone, _ in moved} | posed_fingers) - taken))
    shifted = tuple(
        joint
        for joint, bone in enumerate(fit.own_bones.tolist())
        if (bone, "location") in moved and not fit.bones.connected[bone]
    )
    return replace(drive, played=names, shifted=shifted)


def scales_any(obj: Any, fit: Fit, bones: Collection[int]) -> bool:
    """Whether an action that it may play scales one of those bones."""
    curves = (one for action in actions_of(obj) for one in keys.curves_of(action) if one.data_path.endswith(".scale"))
    return any(bone in bones and leaves_rest(fit, (bone, name), one) for (bone, name), one in on_channels(fit, curves))


def _in_the_pose(fit: Fit, drive: Drive, covered: PartBones) -> set[int]:
    """The bones whose effect a pose holds already, so that playing them would double it."""
    bones, hips = fit.bones, int(fit.own_bones[Joint.HIPS])
    has_mechanism = fit.rig_map.is_control_rig or is_rigify(bones)
    between: Collection[int] = () if has_mechanism else set().union(*chains_of(fit).values())
    return {
        *(bone for part in covered.values() for bone in part if bone not in between),
        *(link.bone for link in links_of(fit, drive)),
        *(flex.bone for flex in flexes_of(fit, drive) if flex.follows != NO_JOINT),
        *(bones.lineage(hips) if hips != NO_BONE else ()),
        *fit.own_bones.tolist(),
        *rigify_machinery(bones),
    }
