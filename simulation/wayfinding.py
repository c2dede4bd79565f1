"""Gives walking bodies what they may know of the place and of each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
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
        body, owner = setup.body, setup.stimuli.owner
        who, radius = np.where(body.has_legs, np.arange(agents), NOBODY), PERSON_RADIUS_METRES * body.size
        self._agents = Passers.people(who, np.zeros((agents, 3)), body.stature.copy(), radius)
        self._stimulus, is_face = np.full(agents, -1), (owner >= 0) & setup.stimuli.characters
        self._stimulus[owner[is_face]] = np.flatnonzero(is_face)

    def update(
        self, now: float, sample: SceneSample, pose: Pose, bodies: Sequence[tuple[Ints, Passers]], sight: Sight
    ) -> None:
        """At each decision. `bodies` are the agents of each batch, and how they show."""
        agents, movers = self._agents, sample.surfaces.movers if sample.surfaces else None
        if sum(len(rows) for rows, _ in bodies) < len(agents.who):
            agents.place[:, :2] = pose.position[:, Joint.HIPS, :2]
            agents.place[:, 2] = (pose.position[:, FEET, 2] - self._setup.body.rest[:, FEET, 2]).min(axis=1)
        walks = np.zeros(len(agents.who), bool)
        for rows, shown in bodies:
            agents.place[rows], agents.radius[rows], agents.lean[rows] = shown.place, shown.radius, shown.lean
            agents.yields[rows], agents.wish[rows], agents.claim[rows] = shown.yields, shown.wish, shown.claim
            walks[rows] = True
        if sample.carrier is not None and self._carrier is not None:
            self.motion = np.zeros(self.motion.shape)
            if np.count_nonzero(sample.carrier != self._carrier):
                self.motion = (sample.carrier @ np.linalg.pinv(self._carrier) - np.eye(4)) / DECISION
        self._carrier = sample.carrier
        self.traffic.update(now, agents, self._stimulus, self.motion, movers, sample.age)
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
