"""Gives walking bodies what they may know of the place and of each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, assign
from ..basics.clock import DECISION
from ..basics.geometry import length
from ..motion.body.skeleton import FEET, Joint, Pose
from ..motion.requests.vicinity import NOBODY, PERSON_RADIUS_METRES, STANDING_SPEED, Layout, Passers
from .layouts import Layouts, riding
from .scene.source import SceneSample
from .scene_setup import SceneSetup
from .sight import Sight
from .traffic import Traffic


class Wayfinding:
    def __init__(self, setup: SceneSetup) -> None:
        agents, self._setup = setup.shape[0], setup
        self.traffic, self.layouts = Traffic(agents, setup.apart), Layouts(agents)
        self._carrier: Floats | None = None
        self.motion: Floats = np.zeros((agents, 4, 4))  # Gives the velocity at which each one's carrier moves a point.

    def update(
        self, now: float, sample: SceneSample, pose: Pose, bodies: Sequence[tuple[Ints, Passers]], sight: Sight
    ) -> None:
        """At each decision. `bodies` are the agents of each batch, and how they show."""
        body, owner = self._setup.body, self._setup.stimuli.owner
        everyone, movers = np.arange(len(body.size)), sample.surfaces.movers if sample.surfaces else None
        soles = (pose.position[:, FEET, 2] - body.rest[:, FEET, 2]).min(axis=1)
        feet = np.column_stack([pose.position[:, Joint.HIPS, :2], soles])
        agents = Passers.people(everyone.copy(), feet, body.stature.copy(), PERSON_RADIUS_METRES * body.size)
        walks = np.zeros(len(everyone), bool)
        for rows, shown in bodies:
            assign(agents, rows, shown)
            walks[rows] = True
        agents.who[:] = np.where(body.has_legs, everyone, NOBODY)
        if sample.carrier is not None and self._carrier is not None:
            self.motion = (sample.carrier @ np.linalg.pinv(self._carrier) - np.eye(4)) / DECISION
        self._carrier = sample.carrier
        stimulus, is_face = np.full(len(everyone), -1), (owner >= 0) & self._setup.stimuli.characters
        stimulus[owner[is_face]] = np.flatnonzero(is_face)
        self.traffic.update(now, agents, stimulus, self.motion, movers, sample.age)
        self.layouts.update(now, movers, sight, agents.place, walks)

    def name_of(self, who: int, sample: SceneSample) -> str:
        """Of a passer, or nothing for `NOBODY`."""
        agents, movers = self._setup.shape[0], sample.surfaces.movers if sample.surfaces else None
        if who >= agents and movers:
            return str(movers.names[who - agents])
        return str(np.broadcast_to(self._setup.names, agents)[who]) if who != NOBODY else ""


@dataclass(frozen=True)
class Around:
    """The `Vicinity` of the batch whose agents are `rows`."""

    wayfinding: Wayfinding
    sample: SceneSample
    sight: Sight
    rows: Ints

    def layout(self, row: int, is_told: bool) -> Layout:
        agent, found, solids = int(self.rows[row]), self.wayfinding, self.sample.surfaces
        if length(found.traffic.drift[agent]) + np.abs(found.motion[agent, :3, :3]).max() > STANDING_SPEED / 3:
            return riding(solids, found.motion[agent], found.traffic.drift[agent] * self.sample.age)
        return found.layouts.of(None if is_told else agent, solids)

    def sees(self, row: int, points: Floats) -> Bools:
        return self.sight.sees(np.full(len(points), self.rows[row]), points)

    def seen(self, rows: Ints) -> Passers | None:
        return self.wayfinding.traffic.seen(self.rows[rows], self.sight)

    def felt(self, rows: Ints) -> Passers | None:
        return self.wayfinding.traffic.felt(self.rows[rows])

    def others(self, row: int) -> Passers:
        return self.wayfinding.traffic.others(int(self.rows[row]))
