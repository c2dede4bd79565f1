"""Gives each agent to its behaviour, and lays the result over the character's own animation."""

from functools import partial

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, assign, select
from ..basics.errors import AvaError
from ..basics.geometry import inverse
from ..motion.behaviour import Behaviour, Intent, Knowledge
from ..motion.body.skeleton import ARM_JOINTS, EYES, GAZE_JOINTS, JOINTS, PARENT, Joint, Pose, blend, repose
from ..motion.keeper import make_keeper
from ..motion.reach import Reach
from ..motion.walk import Walk
from ..perception.attention.focus import Focus
from ..perception.mind import Mind
from .scene_setup import SceneSetup
from .scene_source import ARMS, BODY, GAZE

LOOKING = "looking"


def _make(name: str, setup: SceneSetup, rows: Ints) -> Behaviour:
    body, keys, settings = select(setup.body, rows), setup.keys[rows], setup.settings
    if name == "reach":
        return Reach(body, select(settings.reach, rows))
    if name == "walk":
        return Walk(body, select(settings.walk, rows), keys)
    if setup.pitch is None:
        raise AvaError("A goalkeeper has no goal to keep. Add one with Add Goal.")
    return make_keeper(
        body, select(settings.keeper, rows), keys, select(setup.pitch.kept, rows), setup.pitch.cues[rows]
    )


class Acting:
    def __init__(self, setup: SceneSetup) -> None:
        behaviour = setup.settings.general.behaviour
        # A rig without arms can still look.
        self.behaviour = np.where((behaviour == "reach") & ~setup.body.has_arms, "look", behaviour)
        rows = {
            name: np.flatnonzero(self.behaviour == name) for name in sorted(set(self.behaviour.tolist()) - {"look"})
        }
        self._groups = [(agents, _make(name, setup, agents)) for name, agents in rows.items()]
        self._knowledge: list[Knowledge] = []
        self._absent = ~setup.body.present
        self._absent[:, EYES] = False
        self._controls = np.full((len(behaviour), JOINTS), BODY)
        self._controls[:, ARM_JOINTS], self._controls[:, GAZE_JOINTS] = ARMS, GAZE
        self._controls[self.behaviour == "look", Joint.SPINE : Joint.NECK] = GAZE
        self.intent = Intent.idle(len(behaviour))
        self.activities: list[tuple[str, ...]] = [(LOOKING,)] * len(behaviour)
        for agents, group in self._groups:
            for agent in agents:
                self.activities[agent] = group.activities

    def inform(self, focus: Focus, mind: Mind, holding: Bools) -> None:
        self._knowledge = [
            Knowledge(
                select(focus, rows), partial(mind.forecast, rows), partial(mind.beliefs.map.boxes, rows), holding[rows]
            )
            for rows, _ in self._groups
        ]

    def move(self, tick: int, base: Pose, influence: Floats) -> Pose:
        """The bodies at this tick, before gaze; `base` itself if all only look."""
        if not self._groups:
            return base
        pose = base.copy()
        for (rows, behaviour), knowledge in zip(self._groups, self._knowledge, strict=True):
            everyone = len(rows) == len(influence)
            own = base if everyone else select(base, rows)
            moved = behaviour.step(tick, own, knowledge)
            if self._absent[rows].any():
                moved = _without(self._absent[rows], own, moved)
            if everyone:
                pose = moved
            else:
                assign(pose, rows, moved)
            assign(self.intent, rows, behaviour.intent)
        if influence[:, ARMS:].min() < 1:
            weight = np.take_along_axis(influence, self._controls, axis=1)
            # What a behaviour does with the neck and head is part of the body's pose.
            pose = _faded(base, pose, np.where(self._controls == GAZE, influence[:, BODY, None], weight))
        return pose

    def fade_gaze(self, unturned: Pose, pose: Pose, influence: Floats) -> Pose:
        if not np.count_nonzero(influence[:, GAZE] < 1):
            return pose
        return _faded(unturned, pose, np.where(self._controls == GAZE, influence[:, GAZE, None], 1.0))


def _faded(base: Pose, pose: Pose, weight: Floats) -> Pose:
    rows = np.flatnonzero(weight.min(axis=1) < 1)
    assign(pose, rows, blend(select(base, rows), select(pose, rows), weight[rows]))
    return pose


def _without(absent: Floats, base: Pose, pose: Pose) -> Pose:
    """`pose` as a rig that lacks some joints can show it: those follow their parents, and the rest keep their aim."""
    rotation = pose.rotation.copy()
    for joint in np.flatnonzero(absent[:, 1:].any(axis=0)) + 1:
        rows, parent = absent[:, joint], PARENT[joint]
        rotation[rows, joint] = (
            rotation[rows, parent] @ inverse(base.rotation[rows, parent]) @ base.rotation[rows, joint]
        )
    local = Pose.of_joints(pose.position, rotation).local_rotations()
    shown = repose(base, pose.position[:, Joint.HIPS], local)
    shown.grip, shown.lids, shown.toes = pose.grip, pose.lids, pose.toes
    return shown
