"""Which bone carries a character's travel: the root above its hips, if the user has left that alone."""

from collections.abc import Collection, Sequence
from typing import Any

from ...motion.body.skeleton import THIGHS, Joint
from .armature.bones import NO_BONE
from .armature.mechanism import Mechanism, aims_of, ties_of
from .controls.candidates import possible_controls
from .copy_constraints import working_constraints
from .fitting.fit import Fit
from .fitting.links import Link
from .ownership import Owned, driver_bones

# Under this share of the hips' height, a bone that carries them is a root. A higher one is a centre of gravity.
_LOW_SHARE = 0.5
# These add another object's motion to a bone's own, so the bone would leave that object if its root moved.
_ADDING = ("CHILD_OF", "ARMATURE")


def free_root(obj: Any, fit: Fit, links: Sequence[Link], owned: Owned, animated: set[str]) -> str:
    """Its name, or nothing. Of a chain it is the outermost, which takes the others along, short of the user's."""
    bones, linked = fit.bones, {link.bone for link in links}
    hips = [link.bone for link in links if link.joint == Joint.HIPS and link.moves]
    if all(bones.parents[bone] == NO_BONE for bone in hips) and not fit.rig_map.is_control_rig:
        return ""
    mechanism, constraints = Mechanism(bones, ties_of(obj, bones)), working_constraints(obj, bones, animated)
    theirs = (owned.bones - owned.held_by_imports) | driver_bones(obj, fit) | {bone for bone, _ in constraints}
    for bone, one in constraints:
        if one.type in _ADDING and bone not in linked and any(target != obj for target, _ in aims_of(one)):
            theirs |= _carrying(mechanism, bone, linked)
    root = ""
    for bone in _roots_above(obj, fit, mechanism, hips):
        if bone in theirs or bone in linked:
            break
        root = bones.names[bone]
    return root


def _roots_above(obj: Any, fit: Fit, mechanism: Mechanism, hips: Sequence[int]) -> list[int]:
    """From the hips outward."""
    bones, low = fit.bones, _LOW_SHARE * fit.body.rest[0, THIGHS, 2].mean()
    above = [bone for bone in mechanism.upstream(hips, only_placing=True) if bone not in hips]
    if any(mechanism.ties.values()):
        controls = possible_controls(obj, bones)
        above = [bone for bone in above if bone in controls or (bone == above[-1] and not mechanism.ties[bone])]
    return [bone for bone in above if not bones.connected[bone] and (bone == above[-1] or fit.rests[bone, 2, 3] < low)]


def _carrying(mechanism: Mechanism, bone: int, linked: Collection[int]) -> set[int]:
    """The bones that take it along, unless one that we drive lies between."""
    above = set(mechanism.upstream([bone], only_placing=True))
    return above if above.isdisjoint(linked) else set()
