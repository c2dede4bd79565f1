"""Tells each agent of what another holds out to it, if it sees that, and a giver of whom it faces."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Ints, select
from ..basics.geometry import UP, heading_of
from ..motion.actor import Actor
from ..motion.body.build import Build
from ..motion.body.figure import Figure
from ..motion.body.skeleton import FEET, THIGHS, Joint, Pose
from ..motion.requests.company import Figures, Offers
from ..motion.requests.knowledge import Intent
from ..motion.requests.problems import Problem
from ..perception.memory.beliefs import Beliefs
from ..perception.senses.percepts import Sense
from .scene_setup import SceneSetup

# An offer outlasts a glance away by so long.
_GLANCE_SECONDS = 0.6


@dataclass(frozen=True)
class Encounters:
    """The `Company` of the agents `rows`."""

    rows: Ints
    now: float
    setup: SceneSetup
    figure: Figure  # Of every agent.
    pose: Pose
    intent: Intent
    beliefs: Beliefs
    body_of: Callable[[int], Actor | None]

    def offers(self) -> Offers | None:
        intent, stimuli = self.intent, self.setup.stimuli
        (givers,) = (intent.addressing >= 0).nonzero()
        if not len(givers) or self.setup.apart:
            return None
        agents = len(intent.addressing)
        giver_of, face = np.full((2, agents), -1)
        # Of two offers to one taker, the earlier has it.
        for giver in givers[np.argsort(-intent.hands_over_at[givers], kind="stable")].tolist():
            taker = stimuli.owner[intent.addressing[giver]]
            seen = self.now - self.beliefs.sensed_at[taker, :, Sense.VISION] < _GLANCE_SECONDS
            (faces,) = (seen & (stimuli.owner == giver) & stimuli.characters).nonzero()
            if taker >= 0 and (len(faces) or seen[intent.passing[giver]]):
                giver_of[taker], face[taker] = giver, faces[0] if len(faces) else -1
        giver_of, face = giver_of[self.rows], face[self.rows]
        if giver_of.max() < 0:
            return None
        theirs = select(intent, giver_of)
        thing = np.where(giver_of >= 0, theirs.passing, -1)
        return Offers(thing, face, theirs.meeting, theirs.hands_over_at, theirs.giving_side, theirs.beckons)

    def figures(self, stimuli: Ints) -> Figures:
        agents = np.where(stimuli >= 0, self.setup.stimuli.owner[stimuli], -1)
        body, pose = select(self.setup.body, agents), select(self.pose, agents)
        build, bodies = Build.of(body), map(self.body_of, agents.tolist())
        return Figures(
            pose.position[:, THIGHS].mean(axis=1) + UP * (build.trunk * build.scale)[:, None],
            (pose.position[:, FEET, 2] - body.rest[:, FEET, 2]).min(axis=1),
            heading_of(pose.rotation[:, Joint.HIPS, :2, 1]),
            build.arm_reach * build.scale * (body.has_arms & (agents >= 0)),
            self.figure.head_radius[agents],
            np.array([one is None or not (one.stands_free & ~one.is_on_path)[0] for one in bodies]),
        )

    def excuses(self, stimuli: Ints) -> Ints:
        bodies = map(self.body_of, self.setup.stimuli.owner[stimuli].tolist())
        return np.array([Problem.TAKER_BUSY if one is None else one.excuse[0] for one in bodies])
