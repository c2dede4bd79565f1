"""Characters that are no agents, as boxes to walk round, and all that any character wears or carries."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Scene
from mathutils import Vector

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import RIGHT, heading_of, rotate, spherical_frame
from ...motion.body.skeleton import FEET, Joint
from ..data.members import clips_of, objects_shown
from ..data.other_add_ons import is_alive
from ..data.visibility import renders
from ..rig.armature.bones import NO_BONE
from ..rig.fitting.fit import Fit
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


class _Trunk:
    """The few points of one character that its box needs. A whole pose would cost several times as much."""

    def __init__(self, fit: Fit) -> None:
        body, rest = fit.body, fit.body.rest[0]
        joints = [*range(Joint.HEAD + 1), Joint.FOOT_L, Joint.FOOT_R, Joint.HIPS]
        points, bones = np.column_stack([rest[joints], np.ones(len(joints))]), fit.carriers[joints]
        points[-1, :3] += RIGHT
        self._offsets = [Vector(one[:3, 0]) for one in np.linalg.solve(fit.rests[bones], points[..., None])]
        self._bones = ["" if bone == NO_BONE else fit.bones.names[bone] for bone in bones.tolist()]
        across = _HALF_WIDTH_METRES * body.size[0], _HALF_DEPTH_METRES * body.size[0]
        # How far the box reaches past the points, below and above.
        self.room = [(*across, rest[FEET, 2].mean()), (*across, body.stature[0] - rest[Joint.HEAD, 2])]

    def points(self, evaluated: Any) -> list[Any]:
        """In the world: the joints from the hips to the head, the ankles, and a point to the right of the hips."""
        world, bones = evaluated.matrix_world, evaluated.pose.bones
        return [
            (world @ (bones[name].matrix @ offset if name else offset))[:]
            for name, offset in zip(self._bones, self._offsets, strict=True)
        ]


class BystanderReader:
    """Read the frames in order. The characters are those of the first."""

    def __init__(self, scene: Scene, agents: Sequence[Any], stimuli: Sequence[Any], unit: float) -> None:
        self._scene, self._stimuli, self._unit = scene, stimuli, unit
        armatures = {obj for obj in objects_shown(scene) if obj.type == "ARMATURE" and not is_ours(obj)}
        self._agents = {*agents, *_doubles_of(agents, armatures.difference(agents))}
        lenders = {entry.source for agent in agents for entry in clips_of(agent)}
        # A bare skeleton that lends its clips is nobody.
        bare = {obj for obj in lenders & armatures if not obj.children}
        self._armatures = sorted(armatures - self._agents - bare, key=lambda obj: obj.name_full)
        self._trunks: list[_Trunk] = []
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
            if rows := [row for row in due if is_there[row]]:
                points = [self._trunks[row].points(self._armatures[row].evaluated_get(depsgraph)) for row in rows]
                rooms = np.array([self._trunks[row].room for row in rows])
                centre[rows], axes[rows] = _trunk_boxes(np.array(points) * self._unit, rooms)
            last = self._last = Bystanders(last.names, last.stimulus, last.stimuli, is_there, centre, axes)
        held = [
            obj.session_uid
            for obj in self._constrained
            if any(holder.original in self._characters for holder, _ in holders_of(obj.evaluated_get(depsgraph)))
        ]
        return last, self._worn.union(held) if held else self._worn

    def _find(self) -> Bystanders:
        fits = {obj: fit for obj in self.armatures if (fit := character_fit(obj, self._unit))}
        self._armatures, self._trunks = list(fits), list(map(_Trunk, fits.values()))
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


def _trunk_boxes(points: Floats, rooms: Floats) -> tuple[Floats, Floats]:
    """The centres and axes of upright boxes round `_Trunk.points` (n, P, 3), with `_Trunk.room` (n, 2, 3).

    They leave out the arms and the stride, but hold one who lies or bows.
    """
    heading = heading_of(points[:, -1] - points[:, Joint.HIPS]) + np.pi / 2
    frame = spherical_frame(heading, 0 * heading)
    local = points @ frame
    feet = local[:, -3:-1]
    trunk = np.concatenate([local[:, :-3], feet.mean(axis=1, keepdims=True)], axis=1)
    low, high = trunk.min(axis=1), trunk.max(axis=1)
    low[:, 2] = np.minimum(low[:, 2], feet[..., 2].min(axis=1))
    low, high = low - rooms[:, 0], high + rooms[:, 1]
    return rotate(frame, (low + high) / 2), frame * (high - low)[:, None] / 2
