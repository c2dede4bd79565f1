"""Rigify's generated rigs, whose hierarchy is machinery and whose names are fixed.

Trunk and head are read and driven at their controls. Limbs and eyes are read at the ORG bones, which show the result
of IK or FK, and driven at the controls of both.
"""

from functools import lru_cache

from ..armature.bones import NO_BONE, Bones
from ..armature.rig_map import ARM, LEG, SIDE_NAMES

_FINGERS = ("thumb", "f_index", "f_middle", "f_ring", "f_pinky")


def is_rigify(bones: Bones) -> bool:
    return all(name in bones.index for name in ("torso", "head", "MCH-ROT-head"))


def rigify_roles(bones: Bones) -> dict[str, int]:
    names = {"hips": "torso", "neck": "neck", "head": "head"}
    back = [bones.names[bone] for bone in bones.lineage(bones.index["head"]) if "_fk" in bones.names[bone]]
    names["chest"] = back[0] if back else "chest"
    if len(back) > 1:
        names["spine"] = back[-1]
    for side in SIDE_NAMES:
        suffix = "." + side.upper()
        # In the upgraded face, the ORG eye stays still.
        eye = "MCH-eye" if "eye_common" in bones.index else "ORG-eye"
        names |= {f"eye_{side}": f"{eye}{suffix}", f"lid_{side}": f"lid.T{suffix}.002"}
        if f"ORG-front_thigh{suffix}" not in bones.index:
            names[f"clavicle_{side}"] = f"shoulder{suffix}"
            names |= {f"{part}_{side}": f"ORG-{part}{suffix}" for part in ARM + LEG}
    return {role: bones.index[name] for role, name in names.items() if name in bones.index}


def rigify_controls(bones: Bones, bone: int) -> list[tuple[int, str]]:
    """The controls that pose an ORG bone, each with how it follows: see `links.Link.mode`. Empty for other bones."""
    name = bones.names[bone]
    if not (name.startswith(("ORG-", "MCH-eye.")) and is_rigify(bones)):
        return []
    part, dot, side = name.partition("-")[2].partition(".")
    controls = {f"{part}_fk": "turn"}
    if part == "eye":
        controls = {"eye": "move"}
    elif part == "toe":
        # Older rigs have one control for both FK and IK.
        controls |= {"toe_ik": "turn", "toe": "turn"}
    elif part in (ARM[0], LEG[0]):
        controls |= {f"{part}_ik": "swivel", f"{part}_ik_target": "move"}
    elif part in (ARM[2], LEG[2]):
        # Heel and spin are held still, since the foot's pose already includes the roll that they gave it.
        controls |= {f"{part}_ik": "place", f"{part}_heel_ik": "turn", f"{part}_spin_ik": "turn"}
    return [(bones.index[full], mode) for name, mode in controls.items() if (full := name + dot + side) in bones.index]


def rigify_brows(bones: Bones) -> list[int]:
    names = (f"brow.T.{side.upper()}.00{place}" for side in SIDE_NAMES for place in (1, 2, 3))
    return [bones.index[name] for name in names if name in bones.index]


def rigify_lower_lid(bones: Bones, side: str) -> int:
    return bones.index.get(f"lid.B.{side.upper()}.002", NO_BONE)


def rigify_knee(bones: Bones, shin: int) -> int:
    """The tweak control that moves the skin at an ORG shin's knee, or NO_BONE."""
    side = bones.names[shin].partition(".")[2]
    return bones.index.get(f"shin_tweak.{side}", NO_BONE) if is_rigify(bones) else NO_BONE


def rigify_toe(bones: Bones, foot: int) -> int:
    """The ORG toe of an ORG foot, or NO_BONE."""
    side = bones.names[foot].partition(".")[2]
    return bones.index.get(f"ORG-toe.{side}", NO_BONE) if is_rigify(bones) else NO_BONE


def rigify_ik_controls(bones: Bones, upper_arm: int) -> tuple[str, str, str]:
    """The names of the bone with an ORG arm's switches, of its IK hand, and of its pole."""
    side = bones.names[upper_arm].partition(".")[2]
    return f"upper_arm_parent.{side}", f"hand_ik.{side}", f"upper_arm_ik_target.{side}"


def rigify_deformers(bones: Bones, bone: int) -> list[int]:
    """The DEF twin of an ORG bone, which also follows the tweak controls. Empty for other bones."""
    name = bones.names[bone]
    twin = bones.index.get("DEF-" + name.partition("-")[2])
    return [twin] if twin is not None and name.startswith(("ORG-", "MCH-eye.")) and is_rigify(bones) else []


@lru_cache(maxsize=64)
def rigify_machinery(bones: Bones) -> frozenset[int]:
    """The bones that are not the animator's controls. Empty for other rigs."""
    names = bones.names if is_rigify(bones) else ()
    return frozenset(bone for bone, name in enumerate(names) if name.startswith(("ORG-", "MCH-", "DEF-", "VIS_")))


def rigify_fingers(bones: Bones, hand: int) -> list[list[int]]:
    """The controls along each finger of an ORG hand."""
    side = bones.names[hand].partition(".")[2]
    chains = ([f"{finger}.0{joint}.{side}" for joint in (1, 2, 3)] for finger in _FINGERS)
    return [[bones.index[name] for name in chain] for chain in chains if all(name in bones.index for name in chain)]
