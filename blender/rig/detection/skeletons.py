"""Chooses the skeleton in which a rig's parts are looked for: its own, that of its skin, or that of its pose."""

from dataclasses import replace
from functools import lru_cache

from ..armature.bones import Bones
from ..armature.mechanism import Mechanism, Tie
from ..armature.rig_map import ARM, LEG, SIDE_NAMES, Axes, RigMap
from .rigify import is_rigify
from .roles import find_map
from .skin_skeleton import skin_skeleton

_MAIN_LIMBS = tuple(f"{part}_{side}" for part in ("upper_arm", "forearm", "thigh", "shin") for side in SIDE_NAMES)
_MAIN_ROLES = ("hips", "spine", "chest", "neck", "head", *_MAIN_LIMBS)
_SKINNED_ROLES = ("head", *(f"{part}_{side}" for part in ARM + LEG for side in SIDE_NAMES))
# In a control rig, machinery moves at least so many of those. A plain one may have a constraint here and there.
_FEWEST_GOVERNED = 4


def is_whole_rigify(bones: Bones, axes: Axes) -> bool:
    """Then its names say all, and its many constraints need not be read."""
    return is_rigify(bones) and find_map(bones, axes).has_arms and find_map(bones, axes).has_legs


@lru_cache(maxsize=64)
def read_skeleton(bones: Bones, ties: tuple[Tie, ...], axes: Axes, bare: frozenset[str]) -> tuple[Bones, RigMap]:
    """The skeleton, and the map of it. The bones that are `bare` carry no skin, whatever their flags say."""
    flagged = _by_flags(bones, ties, axes)
    if not bare or is_rigify(bones) or _merit(flagged[1], bare) == (len(_SKINNED_ROLES), 0):
        return flagged
    return max(flagged, _by_flags(bones.without_skin_on(bare), ties, axes), key=lambda read: _merit(read[1], bare))


def _merit(found: RigMap, bare: frozenset[str]) -> tuple[int, int]:
    """The more of its parts carry skin the better, and then the fewer doubts."""
    skinned = [role for role in _SKINNED_ROLES if found[role] and found[role] not in bare]
    return len(skinned) * bool(found["head"]), -len(found.doubts)


def _by_flags(bones: Bones, ties: tuple[Tie, ...], axes: Axes) -> tuple[Bones, RigMap]:
    own = find_map(bones, axes) if is_rigify(bones) else None
    if len(ties) >= _FEWEST_GOVERNED and bones.deforms.any():
        mechanism = Mechanism(bones, ties)
        skin = skin_skeleton(mechanism)
        found = find_map(skin, axes)
        main = [bones.index[found[role]] for role in _MAIN_ROLES if found[role]]
        governed = sum(map(mechanism.is_governed, main))
        # Rigify's names are surer for a head, so its skin is used only for limbs that have been renamed.
        is_gain = not own or (found.has_arms and found.has_legs)
        if is_gain and found["head"] and (governed >= _FEWEST_GOVERNED or governed == len(main)):
            return skin, replace(found, is_control_rig=True)
    return bones, own or find_map(bones, axes)
