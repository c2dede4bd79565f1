"""Which bones move each part of a body: those that its joints hang from, and the controls that those follow."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from ...motion.body.parts import PART_OF_JOINT, Part
from ...motion.body.skeleton import GAZE_JOINTS, Joint
from .armature.bones import NO_BONE, Bones
from .detection.rigify import rigify_deformers
from .fitting.fit import Fit

PartBones = dict[Part, frozenset[int]]


@lru_cache(maxsize=256)
def chains_of(fit: Fit) -> PartBones:
    """By parentage alone. The legs have all that carries the hips, and the spine all that carries both arms."""
    bones = fit.bones

    def above(joints: Sequence[int]) -> set[int]:
        own = [bone for bone in fit.own_bones[joints].tolist() if bone != NO_BONE]
        return {one for bone in own for end in (bone, *rigify_deformers(bones, bone)) for one in bones.lineage(end)}

    legs, trunk, left, right = (above([joint for joint in Joint if PART_OF_JOINT[joint] == part]) for part in Part)
    shared = left & right
    back = (above([Joint.SPINE, Joint.CHEST, Joint.NECK, Joint.HEAD]) | shared) - gaze_bones(fit)
    # A Biped's thighs hang from its spine, which then moves both parts.
    spine = (back - legs) | (back & {int(fit.own_bones[Joint.SPINE]), int(fit.own_bones[Joint.CHEST])})
    chains = legs, spine, left - shared - trunk, right - shared - trunk
    return {part: frozenset(chain) for part, chain in zip(Part, chains, strict=True)}


@lru_cache(maxsize=256)
def gaze_bones(fit: Fit) -> frozenset[int]:
    """The neck, the head, what lies between them, and the face."""
    own = [bone for bone in fit.own_bones[GAZE_JOINTS].tolist() if bone != NO_BONE]
    if not own:
        return frozenset()
    bones, head = fit.bones, int(fit.own_bones[Joint.HEAD])
    between = [bone for bone in bones.lineage(head) if bones.carries(own[0], bone)]
    return frozenset([*own, *between, *bones.descendants(head)])


def finger_bones(fit: Fit, arm: Part) -> list[int]:
    """All that its hand carries, and the controls of those."""
    hand = int(fit.own_bones[Joint.HAND_L if arm == Part.ARM_L else Joint.HAND_R])
    if hand == NO_BONE:
        return []
    skin = fit.carried_by(hand)
    controls = (fit.bones.index[control] for name, control in fit.rig_map.wiring.small if fit.bones.index[name] in skin)
    return [*skin, *controls]


def tried_controls(fit: Fit) -> PartBones:
    """Of a control rig."""
    index, parts = fit.bones.index, fit.rig_map.wiring.parts
    return {part: frozenset(index[name] for name, own in parts if own == part and name in index) for part in Part}


def with_controls(fit: Fit, follows: Mapping[int, Sequence[int]]) -> PartBones:
    """`follows` gives the bones that each bone's constraints aim at. The search stops at the bones of other parts."""
    chains, covered = chains_of(fit), dict[Part, frozenset[int]]()
    taken = set(gaze_bones(fit)).union(*chains.values())
    for part in Part:
        covered[part] = _reached(fit.bones, chains[part], follows, taken)
        if part in (Part.LEGS, Part.SPINE):
            # An IK hand that hangs from the root or the torso does not make those a part of the arm.
            taken |= covered[part]
    return covered


def _reached(
    bones: Bones, chain: frozenset[int], follows: Mapping[int, Sequence[int]], taken: set[int]
) -> frozenset[int]:
    found, waiting = set(chain), list(chain)
    while waiting:
        bone = waiting.pop()
        fresh = {bones.parents[bone], *follows.get(bone, ())} - found - taken - {NO_BONE}
        found |= fresh
        waiting += fresh
    return frozenset(found)
