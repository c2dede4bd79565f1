"""Birds, dinosaurs, spiders and the like, whose trunks lie level. Their limbs mislead, so the head's name leads."""

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import angle_between, dot, length, reject, unit
from ..armature.bones import NO_BONE, Bones
from .face import named
from .figure import Figure, squared_up

# How far from straight above its hips a human carries its head.
_MOST_STOOP_RADIANS = np.radians(50)
_MOST_LEAN_RADIANS = np.radians(15)
# A standing body folds by no more than this between its legs and its trunk.
MOST_FOLD = np.radians(35)
_SAME_UP = 0.9  # A cosine.


def called_head(bones: Bones) -> int:
    """The first deforming bone that is called head, or NO_BONE."""
    return next((bone for bone in named(bones, "head") if bones.deforms[bone]), NO_BONE)


def explains(bones: Bones, figure: Figure | None, head: int, world_up: Floats) -> bool:
    """Whether the limbs that were found make a human with that head, even lying down, or a quadruped on its feet."""
    if figure is None or figure.legs is None or head == NO_BONE:
        return False
    if figure.on_all_fours:
        return bool(dot(figure.up, world_up) > _SAME_UP)
    return bool(angle_between(bones.heads[head] - figure.legs.root, -figure.legs.direction) < MOST_FOLD)


def level_frame(bones: Bones, figure: Figure | None, head: int, world_up: Floats) -> tuple[Floats, Floats] | None:
    """Forward and up, if that head is carried ahead of the hips as an animal's is."""
    up = squared_up(world_up, world_up)
    hips = trunk_of(bones, head).get("hips", head)
    trunk = bones.heads[head] - bones.heads[hips]
    # Limbs that do not agree with the scene on what is up are no stooping human's.
    most = _MOST_STOOP_RADIANS if figure is None or dot(figure.up, up) > _SAME_UP else _MOST_LEAN_RADIANS
    if not length(trunk) or abs(angle_between(trunk, up) - np.pi / 2) > np.pi / 2 - most:
        return None
    ahead = unit(reject(trunk, up))
    return unit(reject(squared_up(ahead, ahead), up)), up


def trunk_of(bones: Bones, head: int) -> dict[str, int]:
    """The neck is all that carries nothing but the head, and the hips are the first bone that forks."""
    line = [bone for bone in bones.lineage(head)[1:] if bones.deforms[bone]]
    necks = named(bones, "neck", line)
    forks = [bone for bone in line if len(bones.children[bone]) > 1 and bone not in necks]
    neck = line[: line.index(forks[0])] if forks else line[:1]
    hips = named(bones, "hips", forks) or forks[-1:]
    roles = {"neck": neck[-1:], "chest": [bone for bone in forks[:1] if bone not in hips], "hips": hips}
    return {role: found[0] for role, found in roles.items() if found}
