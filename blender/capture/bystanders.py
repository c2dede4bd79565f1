"""Characters that are no agents, as boxes to walk round, and all that any character wears or carries."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Scene

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import UP, direction_of, heading_of
from ...motion.body.skeleton import FEET, Joint
from ..data.members import objects_shown
from ..data.other_add_ons import is_alive
from ..data.visibility import renders
from ..rig.fitting.fit import Fit
from ..rig.joints import joints_of
from .characters import armature_of, character_fit, holders_of, holds_of
from .inputs import is_ours
from .occluders import NOBODY

# Of an adult's trunk, with the arms hanging.
_HALF_WIDTH_METRES = 0.22
_HALF_DEPTH_METRES = 0.14


@dataclass(frozen=True)
class Bystanders:
    """On one frame, as in `Movers`. C counts them."""

    names: Floats  # (C,)
    stimulus: Ints  # (C,)
    stimuli: Ints  # All that stand for any of them.
    is_there: Bools  # (C,)
    centre: Floats  # (C, 3)
    axes: Floats  # (C, 3, 3)


class BystanderReader:
    """Read the frames in order. The characters are those of the first."""

    def __init__(self, scene: Scene, agents: Sequence[Any], stimuli: Sequence[Any], unit: float) -> None:
        self._scene, self._stimuli, self._unit = scene, stimuli, unit
        armatures = {obj for obj in objects_shown(scene) if obj.type == "ARMATURE" and not is_ours(obj)}
        self._agents = {*agents, *_doubles_of(agents, armatures.difference(agents))}
        self._armatures = sorted(armatures - self._agents, key=lambda obj: obj.name_full)
        self._fits: list[Fit] = []
        self._rendered: Collection[Any] = ()
        self._is_listed = False
        self._last: Bystanders | None = None

    @property
    def armatures(self) -> list[Any]:
        """Those that may be characters."""
        return list(filter(is_alive, self._armatures))

    def watch(self, rendered: Collection[Any]) -> None:
        """From now on, these are the objects of the collections that render."""
        self._rendered, self._is_listed = rendered, False

    def read(self, depsgraph: Depsgraph, changed: Mapping[int, bool]) -> tuple[Bystanders, frozenset[int]]:
        """Also the session uids of all that a character, agent or not, wears or carries on this frame."""
        last = self._last = self._last or self._find()
        due = {self._row_of[uid] for uid in changed if uid in self._row_of} if self._is_listed else self._list()
        if due:
            is_there, centre, axes = last.is_there.copy(), last.centre.copy(), last.axes.copy()
            for row in due:
                is_there[row] = any(renders(obj.evaluated_get(depsgraph)) for obj in self._shown_by[row])
                if is_there[row]:
                    evaluated = self._armatures[row].evaluated_get(depsgraph)
                    centre[row], axes[row] = _trunk_box(evaluated, self._fits[row], self._unit)
            last = self._last = Bystanders(last.names, last.stimulus, last.stimuli, is_there, centre, axes)
        held = [
            obj.session_uid
            for obj in self._constrained
            if any(holder.original in self._characters for holder, _ in holders_of(obj.evaluated_get(depsgraph)))
        ]
        return last, self._worn.union(held) if held else self._worn

    def _find(self) -> Bystanders:
        fits = {obj: fit for obj in self.armatures if (fit := character_fit(obj, self._unit))}
        self._armatures, self._fits = list(fits), list(fits.values())
        self._characters = {*self._agents, *fits}
        stands_for = [armature_of(obj) if fits else None for obj in self._stimuli]
        stimuli = [row for row, armature in enumerate(stands_for) if armature in fits]
        own = {stands_for[row]: row for row in reversed(stimuli)}
        return Bystanders(
            np.array([obj.name for obj in fits], str),
            np.array([own.get(obj, NOBODY) for obj in fits], int),
            np.array(stimuli, int),
            np.zeros(len(fits), bool),
            np.zeros((len(fits), 3)),
            np.zeros((len(fits), 3, 3)),
        )

    def _list(self) -> set[int]:
        """Find what each character wears, and what a constraint may hand to one. Returns the rows to read: all."""
        rows = {obj: row for row, obj in enumerate(self._armatures) if is_alive(obj)}
        self._characters = set(filter(is_alive, self._characters))
        skins: list[list[Any]] = [[] for _ in self._armatures]
        worn, self._constrained = set(), []
        for obj in objects_shown(self._scene):
            if wearer := _wearer_of(obj, self._characters):
                worn.add(obj.session_uid)
                if wearer in rows and obj.type == "MESH":
                    skins[rows[wearer]].append(obj)
            elif obj in self._rendered and any(map(holds_of, _line_of(obj))):
                self._constrained.append(obj)
        self._shown_by: list[list[Any]] = [[] for _ in self._armatures]
        for armature, row in rows.items():
            shown = skins[row] or ([] if _is_metarig(armature) else [armature])
            self._shown_by[row] = [obj for obj in shown if obj in self._rendered]
        self._row_of = {obj.session_uid: row for one, row in rows.items() for obj in (one, *self._shown_by[row])}
        self._worn, self._is_listed = frozenset(worn), True
        return set(range(len(self._armatures)))


def _line_of(obj: Any) -> Iterator[Any]:
    while obj:
        yield obj
        obj = obj.parent


def _wearer_of(obj: Any, characters: Container[Any]) -> Any:
    """The character that deforms it, or else the nearest from which it hangs."""
    deformers = [modifier.object for modifier in obj.modifiers if modifier.type == "ARMATURE"]
    return next((one for one in (*deformers, *_line_of(obj)) if one in characters), None)


def _doubles_of(agents: Sequence[Any], armatures: set[Any]) -> set[Any]:
    """The armatures that are an agent over again: one that it carries, or a rig whose bones follow or lead its own."""
    if not armatures:
        return set()
    own = set(agents)
    following = {obj for obj in armatures if not own.isdisjoint((*_line_of(obj), *_copied_by(obj)))}
    return following | (armatures & {leader for agent in agents for leader in _copied_by(agent)})


def _copied_by(obj: Any) -> set[Any]:
    """The armatures from whose bones its own take their turns."""
    constraints = (one for bone in (obj.pose.bones if obj.pose else ()) for one in bone.constraints)
    return {one.target for one in constraints if one.type in ("COPY_TRANSFORMS", "COPY_ROTATION") and one.subtarget}


def _is_metarig(armature: Any) -> bool:
    """Rigify leaves the pattern of a rig standing where the rig was made."""
    return bool(getattr(armature.data, "rigify_target_rig", None) or armature.data.get("rigify_target_rig"))


def _trunk_box(evaluated: Any, fit: Fit, unit: float) -> tuple[Floats, Floats]:
    """The centre and axes of an upright box. It leaves out the arms and the stride, but holds one who lies or bows."""
    pose, body = joints_of(evaluated, fit, unit), fit.body
    joints, turns, rest = pose.position[0], pose.rotation[0], body.rest[0]
    right = direction_of(heading_of(turns[Joint.HIPS, :, 0]))
    frame = np.array([[*right, 0.0], [-right[1], right[0], 0.0], UP])
    trunk = np.vstack([joints[: Joint.HEAD + 1], joints[FEET].mean(axis=0)]) @ frame.T
    room = np.array([_HALF_WIDTH_METRES, _HALF_DEPTH_METRES, 0.0]) * body.size[0]
    low, high = trunk.min(axis=0) - room, trunk.max(axis=0) + room
    low[2] = min(low[2], (joints[FEET, 2] - rest[FEET, 2]).min())
    high[2] += body.stature[0] - rest[Joint.HEAD, 2]
    return (low + high) / 2 @ frame, frame.T * (high - low) / 2
