"""How a rig's bones lead each other through its own constraints, whatever its switches are set to."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from . import names
from .bones import NO_BONE, Bones

SOLVERS = ("IK", "SPLINE_IK")
# These say where a bone is. The rest only turn, size or limit it.
_PLACING = ("COPY_TRANSFORMS", "COPY_LOCATION", "CHILD_OF", "ARMATURE")


@dataclass(frozen=True)
class Tie:
    """One target of one constraint."""

    bone: int
    target: int
    kind: str  # The constraint's type, or "POLE".

    @property
    def places(self) -> bool:
        return self.kind in _PLACING


class Mechanism:
    def __init__(self, bones: Bones, ties: Iterable[Tie]) -> None:
        self.bones = bones
        self.ties: dict[int, list[Tie]] = {bone: [] for bone in range(len(bones))}
        for tie in ties:
            self.ties[tie.bone].append(tie)

    def upstream(self, starts: Iterable[int], only_placing: bool = False) -> Iterator[int]:
        """Those bones, and all that can move them, the nearest first."""
        waiting = deque(dict.fromkeys(starts))
        seen = {NO_BONE, *waiting}
        while waiting:
            yield (bone := waiting.popleft())
            targets = [tie.target for tie in self.ties[bone] if tie.places or not only_placing]
            for leader in (*targets, self.bones.parents[bone]):
                if leader not in seen:
                    seen.add(leader)
                    waiting.append(leader)

    def is_governed(self, bone: int) -> bool:
        """Whether constraints other than IK move it against the deforming bone above it."""
        for at, one in enumerate(self.bones.lineage(bone)):
            if at and self.bones.deforms[one]:
                break
            if any(tie.kind not in (*SOLVERS, "POLE") for tie in self.ties[one]):
                return True
        return False


def ties_of(obj: Any, bones: Bones) -> tuple[Tie, ...]:
    ties = []
    for holder in obj.pose.bones if obj.pose else ():
        for one in own_constraints(holder):
            pole = one.pole_subtarget if one.type == "IK" else None
            targets = [name for target, name in aims_of(one) if target == obj and name in bones.index]
            ties += [
                Tie(bone, bones.index[name], "POLE" if name == pole else one.type)
                for bone in moved_by(bones, bones.index[holder.name], one)
                for name in targets
            ]
    return tuple(ties)


def own_constraints(holder: Any) -> list[Any]:
    """Those that are not ours."""
    return [one for one in holder.constraints if not one.name.startswith(names.CONSTRAINTS)]


def aims_of(constraint: Any) -> list[tuple[Any, str]]:
    """Each target of a constraint, as an object and a bone's name."""
    holders = constraint.targets if constraint.type == "ARMATURE" else [constraint]
    aims = [(getattr(one, "target", None), getattr(one, "subtarget", "")) for one in holders]
    if constraint.type == "IK":
        aims.append((constraint.pole_target, constraint.pole_subtarget))
    return [(target, name) for target, name in aims if target]


def moved_by(bones: Bones, bone: int, constraint: Any) -> list[int]:
    """The bones that a constraint on `bone` moves: its chain, for IK."""
    return bones.lineage(bone)[: constraint.chain_count or None] if constraint.type in SOLVERS else [bone]
