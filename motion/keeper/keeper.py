"""The goalkeeper as a behaviour: read the shot, choose a move, play its curves, and pose the body."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK, TICKS_PER_THOUGHT
from ...basics.geometry import UP, inverse, length, rotate
from ...basics.noise import uniform
from ..behaviour import Behaviour, Intent, Knowledge
from ..body.skeleton import FEET, THIGHS, Body, Pose
from . import standing
from .actions import Actions, act
from .activities import ACTIVITIES, Phase
from .anticipation import Anticipation
from .arms import Aim, Arms
from .between_shots import BetweenShots
from .choices import Choices
from .controls import PELVIS, Build, columns
from .planar import LevelGloves
from .puppet import Puppet
from .reading import Place, Reading
from .settings import Cues, Goals, KeeperSettings
from .stance import STIR_COUNT, stirred

_TICKS_PER_LOOK = 2 * TICKS_PER_THOUGHT
# The ball is met this many arm lengths in front of the shoulders: when it comes at the body, and at full stretch.
_MEETING_DEPTH = (0.78, 0.5)
# Seconds after a touch in which it cannot tell where the ball is going.
_CONFUSION = 0.25


class Keeper:
    activities: tuple[str, ...] = ACTIVITIES

    def __init__(self, body: Body, settings: KeeperSettings, keys: Ints, goals: Goals, cues: Cues) -> None:
        agents = len(keys)
        self.intent = Intent.idle(agents)
        self._body, self._goals = body, goals
        self._build = Build.of(body)
        self._paper = settings.keeper == "paper"
        self._predicts = np.where(self._paper, settings.paper_predictor, settings.keeper != "reactive")
        self._actions = Actions(self._build)
        self._anticipation = Anticipation(self._actions, settings, keys, cues, columns(goals.width, goals.height))
        self._choices = Choices(self._actions, self._paper)
        self._between_shots = BetweenShots(self._actions, self._paper)
        self._level_gloves = LevelGloves(self._actions, self._paper)
        self._stir_phases = uniform(keys, "keeper stirs", 0, STIR_COUNT)
        self._puppet, self._arms = Puppet(body, self._build), Arms(body, self._build)
        self._aim = Aim(np.zeros((agents, 3)), np.zeros(agents), np.zeros(agents))

    def step(self, tick: int, base: Pose, knowledge: Knowledge) -> Pose:
        if tick == 0:
            self._place = Place(_ground_under(self._body, base), self._goals.facing)
            self._reading = Reading(self._place, self._goals, self._predicts, self._paper)
        now = tick * TICK
        self._actions.advance(now / self._build.tempo)
        if tick and tick % TICKS_PER_THOUGHT == 0:
            self._handle_ball(np.broadcast_to(knowledge.holding, self._paper.shape))
        if tick and tick % _TICKS_PER_LOOK == 0:
            self._think(now, knowledge)
        pose = self._pose(base)
        self._declare()
        return pose

    def _think(self, now: float, knowledge: Knowledge) -> None:
        actions, reading, focus = self._actions, self._reading, knowledge.focus
        build = self._build
        stretch = length((actions.target - actions.curves.value[:, PELVIS])[:, ::2]) / build.reach
        line = self._arms.middle[:, 1] + np.interp(stretch, (0.8, 1.3), _MEETING_DEPTH) * build.arm * build.scale
        watching = ~actions.holding & (now > focus.felt_at + _CONFUSION) & (actions.phase < Phase.RISING)
        reading.look(now, knowledge, line, watching)
        known, ball = focus.stimulus >= 0, self._place.local(focus.position)
        self._anticipation.step(now, np.where(known, length(ball), np.inf))
        # With no ball known yet, one may come at any moment.
        in_play = ~known | (ball[:, 1] > 0)
        self._between_shots.step(now, reading, in_play, self._anticipation)
        self._choices.respond(now, reading, self._anticipation)
        self._aim.radius = np.where(reading.coming, focus.radius, self._aim.radius)

    def _handle_ball(self, holding: Bools) -> None:
        actions = self._actions
        throwing = actions.phase == Phase.THROWING
        actions.holding &= ~(throwing & (actions.until - actions.now < standing.THROW_TIME - standing.RELEASE_TIME))
        act(actions.gather, holding & ~actions.holding & ~throwing)
        act(actions.lose, actions.holding & ~holding)

    def _pose(self, base: Pose) -> Pose:
        actions, build, aim = self._actions, self._build, self._aim
        controls = stirred(actions.curves.value, actions.now, self._stir_phases)
        aim.due = (actions.arrival - actions.now) * build.tempo
        aim.point = actions.target * build.scale[:, None]
        if self._paper.any():
            self._level_gloves.hold(controls, aim)
        pose = self._puppet.pose(base, controls)
        self._arms.pose(pose, controls, aim)
        pose.position = self._place.origin[:, None] + pose.position @ inverse(self._place.facing)
        pose.rotation = self._place.facing[:, None] @ pose.rotation
        return pose

    def _declare(self) -> None:
        actions, intent, build = self._actions, self.intent, self._build
        saving: Bools = (actions.phase > Phase.FREE) & (actions.phase < Phase.RISING)
        intent.activity = actions.activity.copy()
        intent.committed = saving | (self._paper & self._reading.threatens)
        meeting = (intent.committed | self._reading.threatens) & (actions.arrival > actions.now - 0.1)
        intent.interception = np.where(
            meeting[:, None], self._place.world(actions.target * build.scale[:, None]), np.nan
        )
        intent.interception_time = np.where(meeting, actions.arrival * build.tempo, np.nan)
        ready_hands = (actions.reaching & ~actions.one_hand) | (self._paper & meeting)
        intent.grasping = np.repeat((actions.holding | ready_hands)[:, None], 2, axis=1)


def _ground_under(body: Body, pose: Pose) -> Floats:
    """(A, 3) The point under the pelvis, at the height of the lowest heel or toe."""
    soles = np.stack([body.toe, body.toe * UP])
    ground = pose.position[:, THIGHS].mean(axis=1)
    ground[:, 2] = (pose.position[:, FEET] + rotate(pose.rotation[:, FEET], soles))[..., 2].min(axis=(0, 2))
    return ground


def make_keeper(body: Body, settings: KeeperSettings, keys: Ints, goals: Goals, cues: Cues) -> Behaviour:
    """Goalkeepers of any mix of kinds, with the noise keys `keys` (A,)."""
    return Keeper(body, settings, keys, goals, cues)
