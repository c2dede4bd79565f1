"""What the animator has laid down: the scene as it would play with no agent acting in it.

W counts worlds: one in a scene, and one per agent in a batch of trials.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import TICK
from ...motion.body.ground import MovingSolid, Solids
from ...motion.body.skeleton import Pose
from ...motion.gaze.aim import Direction
from ...motion.requests.plays import Plays
from ...motion.requests.speech import Speech
from ...perception.senses.truth import Blocked
from .riders import NOTHING

GAZE, ARMS, BODY = range(3)
_OUT_OF_THE_WAY = np.array([0.0, 0.0, -1e4])


def open_space(start: Floats, end: Floats, viewer: Ints, target: Ints) -> Bools:
    return np.zeros(len(start), bool)


@dataclass(frozen=True)
class Curves:
    """The marks that are curves, each as points at even steps along it. C counts the points."""

    offset: Floats  # (C, 3) From its mark's origin.
    mark: Ints  # (C,)
    is_closed: Bools  # (M,)


@dataclass(frozen=True)
class Marks:
    """As they are animated. M counts them."""

    position: Floats  # (M, 3) The middle, or a character's face.
    origin: Floats  # (M, 3)
    half_size: Floats  # (M, 3) Along the world's axes; zero for a point.
    face: Floats  # (M,) The radius of a character's face; otherwise 0.
    stimulus: Ints  # (M,) The stimulus that it is, or -1.
    rides: Ints  # (M, 2) See `riders`.
    curves: Curves | None = None


@dataclass(frozen=True)
class OwnRoots:
    """The ground under each body at rest, as its root bone carries it. R counts the agents whose roots we drive."""

    rows: Ints  # (R,)
    position: Floats  # (R, 3)
    turn: Floats  # (R, 4) The character's frame, as a quaternion.


class Adjacent(NamedTuple):
    """The frames on either side of the one whose surfaces and axes a sample has. Where there is none, that one."""

    before: "SceneSample"
    after: "SceneSample"
    fps: float


@dataclass(frozen=True)
class SceneSample:
    base: Pose  # The characters' own animation.
    influence: Floats  # (A, 3) Of `GAZE`, `ARMS` and `BODY`.
    directed: Direction
    context: Ints  # (A,)
    position: Floats  # (W, S, 3) The centre of each stimulus.
    axes: Floats  # (W, S, 3, 3) Columns run from the centre to the faces of its bounding box.
    visible: Bools  # (W, S)
    loudness: Floats  # (W, S) Decibels at 1 m; -inf when silent.
    blocked: Blocked = open_space
    surfaces: Solids | None = None  # Without any, the ground is level with each character's own soles.
    liveliness: Floats | None = None  # (A,) As keyed, in place of the setting.
    # (A, 4, 4) In metres: the world matrix of whatever carries each agent, such as its parent; or the identity.
    carrier: Floats | None = None
    alertness: Floats | None = None  # (A,) As keyed, or NaN.
    gestures: Floats | None = None  # (A,) Likewise.
    priority: Floats | None = None  # (S,) Likewise, of each stimulus.
    rule_priority: Floats | None = None  # (A, R) Likewise, of each agent's rules.
    rides: Ints | None = None  # (S, 2) See `riders`. Left out, only the agents' own faces do.
    look: Floats | None = None  # (S, 3) The way in which each character that is no agent has turned to look, or zero.
    speech: Speech | None = None
    marks: Marks | None = None
    looked_at: Ints | None = None  # (A,) The mark that is each agent's Look At, or -1.
    roots: OwnRoots | None = None
    # (B, 10) The own animation of the bones that play with the agents' clips, as in `Clip.bases`. Only rigs read it.
    own_bases: Floats | None = None
    plays: Plays | None = None  # Left out if no agent has an action to play, or parts that change hands.
    age: float = 0.0  # The seconds since the frame whose surfaces these are.
    idle: Bools | None = None  # (S,) The props that have no more motion of their own to play. Left out, all.
    hidden: Bools | None = None  # (S,) The props that do not render, and so meet no others. Left out, none.
    adjacent: Adjacent | None = field(default=None, compare=False)

    @property
    def has_moving_meshes(self) -> bool:
        """Some mesh may have moved in the tick that ends now."""
        if self.adjacent is None or self.surfaces is None:
            return False
        before, after, edition = self.adjacent.before.surfaces, self.adjacent.after.surfaces, self.surfaces.edition
        return bool((after and after.edition != edition) or (self.age < TICK and before and before.edition != edition))

    def moving_meshes(self, low: Floats, high: Floats) -> list[MovingSolid]:
        """Those that pass through any of the boxes (n, 3) in that tick."""
        if self.adjacent is None or self.surfaces is None:
            return []
        before, after = self.adjacent.before.surfaces, self.adjacent.after.surfaces
        return self.surfaces.moving(before, after, (round(self.age - TICK, 9), round(self.age, 9)), low, high)

    @classmethod
    def plain(cls, base: Pose, position: Floats, radius: float) -> "SceneSample":
        """Silent balls at `position` (W, S, 3) in open space, and agents at full influence."""
        agents, shape = len(base.position), position.shape[:2]
        return cls(
            base,
            np.ones((agents, 3)),
            Direction(np.zeros((agents, 3)), np.zeros(agents)),
            np.zeros(agents, int),
            position,
            np.tile(radius * np.eye(3), (*shape, 1, 1)),
            np.ones(shape, bool),
            np.full(shape, -np.inf),
        )

    def for_copies_of(self, agent: int, count: int) -> "SceneSample":
        """For that many of one agent, each alone in a world. What rides on it is taken out of their way."""
        rows = np.full(count, agent)

        def own(values: Floats | None) -> Floats | None:
            return None if values is None else values[rows]

        its_own = False if self.rides is None else self.rides[:, :1] == agent
        return replace(
            self,
            base=select(self.base, rows),
            influence=self.influence[rows],
            directed=Direction(self.directed.point[rows], self.directed.weight[rows]),
            context=self.context[rows],
            position=np.where(its_own, _OUT_OF_THE_WAY, self.position),
            blocked=lambda start, end, viewer, target: self.blocked(start, end, rows[viewer], target),
            liveliness=own(self.liveliness),
            carrier=own(self.carrier),
            alertness=own(self.alertness),
            gestures=own(self.gestures),
            rule_priority=own(self.rule_priority),
            rides=None,
            roots=None,
            plays=self.plays and self.plays.of_rows(rows),
            speech=self.speech and select(self.speech, rows),
            marks=self.marks and replace(self.marks, rides=np.full_like(self.marks.rides, NOTHING)),
            looked_at=own(self.looked_at),
        )


def as_keyed(keyed: Floats | None, setting: Floats) -> Floats:
    """A sample's keyed values where it has them, and else the setting."""
    return setting if keyed is None else np.where(np.isnan(keyed), setting, keyed)


class SceneSource(Protocol):
    def __call__(self, time: float) -> SceneSample:
        """The sample at `time`, which the caller must not change."""


def still(sample: SceneSample) -> SceneSource:
    return lambda time: sample
