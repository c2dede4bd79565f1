"""What the hands are after: get ready, go to meet an object, give with it, and draw in what they have caught."""

from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import FORWARD, UP, clamp, length, limit_length, smoothstep, unit
from ...perception.attention.focus import Focus
from ..body.skeleton import SIDES, Body
from .arm import OUTWARD, Arms
from .interception import SHORTEST_MOVE, Interception, Workspace, intercept
from .settings import ReachSettings
from .submovements import Submovements

# The times ahead at which it considers meeting the object.
AHEAD = 0.06 + np.linspace(0.0, 1.0, 21)
_LONGEST_MOVE, _READY_TIME, _GIVING_TIME, _JUDGING_TIME = 0.6, 0.3, 0.22, 0.27
# So near to a meeting there is no time left to correct; and for so long after it the hands wait.
_LAST_INSTANT, _FOLLOW_THROUGH = 0.085, 0.3
# An object that comes this fast, in m/s, is taken head on.
_HEAD_ON = 2.4
# As shares of the arm: the largest object that it reaches for, and the smallest that takes two hands.
_LARGEST, _TWO_HANDED = 0.6, 0.11
# As shares of the arm: how far out of reach it still tries, gives up, and no longer gets ready.
_TRIES, _GIVES_UP, _IGNORES = 0.1, 0.4, 1.0
_READY, _HELD = OUTWARD * 0.3 + [0.0, 0.55, -0.4], np.array([0.0, 0.52, -0.33])
_READY_WRIST = np.radians([15.0, 20.0])
# A meeting point that shifts by this share of the arm is not yet trusted, if it is further off than this time.
_WAVERING, _IN_GOOD_TIME = 0.25, 0.3
_PALM_DEPTH, _GIVE = 0.025, 0.15


class Activity(IntEnum):
    WATCHING = 0
    READY = 1
    REACHING = 2
    HOLDING = 3


class Hands:
    """In the chest's frame. A hand's state (8,) is its palm, its wrist's two angles, and what the torso leans to.

    The last two points share their goals, but the torso's starts from the ready stance: an arm that the character
    itself holds out is no reason to lean.
    """

    def __init__(self, body: Body, settings: ReachSettings, interval: float) -> None:
        agents = len(body.stature)
        self._arms, self._size, self._chooses = Arms(body), body.size, (settings.hands == "auto")[:, None]
        self._wary_until = np.full(agents, -np.inf)
        self._noticed = np.zeros(agents)
        self._stimulus: Ints = np.full(agents, -1)
        self._wavering = np.ones(agents)
        self._given: Bools = np.zeros(agents, bool)
        self.moves = Submovements(agents, 8, round(_LONGEST_MOVE / interval) + 1)
        self.used, self.raised = np.zeros((2, agents, 2), bool)  # Going for the object; or at least ready to.
        self.point = np.full((agents, 3), np.nan)
        self.due: Floats = np.full(agents, -np.inf)
        self.quick: Bools = np.zeros(agents, bool)
        self.activity: Ints = np.zeros(agents, int)

    def rest(self, which: Bools, palms: Floats, space: Workspace) -> None:
        """Start the hands in `which` from the character's own `palms`."""
        state = self._ready(space)
        state[..., :3], state[..., 3:5] = palms, 0.0
        self.moves.restart(which, state)

    def plan(self, now: float, path: Floats, focus: Focus, laden: Bools, space: Workspace) -> None:
        """`path` (A, H, 3) is the focus at `AHEAD`; `laden` (A,) marks agents that have something in their hands."""
        arm, hands = space.arm, self.moves.at(np.array([now]))[0]
        meeting = intercept(AHEAD, path, space, hands[..., :3], self.point)
        busy = self.used.any(axis=1)
        # Hands that are still far off go on to a later point instead.
        there = self._given | (space.nearest(self.point[:, None], hands[..., :3])[:, 0] < 0.3 * arm + focus.radius)
        closing = busy & self.quick & there & (self.due - now < _LAST_INSTANT) & (now - self.due < _FOLLOW_THROUGH)
        holding, closing = busy & laden, closing & ~laden
        worthwhile = (focus.stimulus >= 0) & (focus.radius < _LARGEST * arm) & (focus.spread < arm)
        going = worthwhile & (meeting.excess < arm * np.where(busy, _GIVES_UP, _TRIES)) & ~holding & ~closing
        # What has only just been noticed may be still, or may have only begun to fall.
        self._noticed[focus.stimulus != self._stimulus], self._stimulus = now, focus.stimulus
        going &= focus.moving | busy | (now - self._noticed > _JUDGING_TIME)
        self.quick = np.where(going, meeting.quick, self.quick)
        self.used = np.where((holding | closing)[:, None], self.used, self._choose(meeting, focus, space, going))
        near = worthwhile & (meeting.excess < arm * np.where(focus.moving, _IGNORES, _GIVES_UP))
        self._wary_until[near | holding] = now + _FOLLOW_THROUGH
        self.raised = self.used | (space.allowed & (now < self._wary_until)[:, None])

        ready, duration = self._ready(space), self._pace(meeting, focus)
        goal = ready + (self._meeting(meeting, focus.radius, space) - ready) * self._trust(meeting, space)
        for which, other, time in (
            (~self.used, ready, _READY_TIME),
            (self.used & closing[:, None], self._giving(path, space), _GIVING_TIME),
            (self.used & holding[:, None], self._holding(focus.radius, space), _LONGEST_MOVE),
        ):
            goal[which], duration[which] = other[which], time
        least = SHORTEST_MOVE + length(goal[..., :3] - hands[..., :3]) / space.speed[:, None]
        waiting = self.used & (closing & self._given)[:, None]
        self.moves.plan(now, self.raised & ~waiting, goal, np.minimum(np.maximum(duration, least), _LONGEST_MOVE))

        self._given, busy = closing, self.used.any(axis=1)
        self.due = np.where(going, now + meeting.ahead, self.due)
        self.point[going], self.point[~busy] = meeting.point[going], np.nan
        self.activity = np.where(holding, Activity.HOLDING, self.raised.any(axis=1) + busy.astype(int))

    def _choose(self, meeting: Interception, focus: Focus, space: Workspace, going: Bools) -> Bools:
        arm = space.arm[:, None]
        # Positive on each hand's own side. A hand already on its way keeps the job unless the object clearly crosses.
        loyalty = np.where(self.quick & (meeting.ahead < 0.25), 0.6, 0.3)[:, None] * self.used
        claim = meeting.point[:, :1] * SIDES / arm + loyalty + [0.0, 1e-3]
        nearer = claim == claim.max(axis=1, keepdims=True)
        within = length(meeting.point[:, None] - space.shoulders) < (1 + loyalty / 2) * arm + 2 * space.lean[:, None]
        large = (focus.radius[:, None] > _TWO_HANDED * arm) & (claim > -0.55) & within
        return np.where(self._chooses, nearer | large, space.allowed) & going[:, None]

    def _trust(self, meeting: Interception, space: Workspace) -> Floats:
        """(A, 1, 1) While the meeting point keeps shifting and there is time to spare, the hands go only part way."""
        shift = np.fmin(length(meeting.point - self.point) / space.arm, 1.0)
        self._wavering = np.maximum(shift, self._wavering / 2)
        doubt = smoothstep(self._wavering / _WAVERING) * smoothstep((meeting.ahead - _IN_GOOD_TIME) / 0.15)
        return 1 - (doubt * meeting.quick)[:, None, None]

    @staticmethod
    def _pace(meeting: Interception, focus: Focus) -> Floats:
        """(A, 2) How long a hand may take: a little less than a quick object will."""
        time = np.where(focus.moving, meeting.ahead * np.where(meeting.quick, 0.85, 1.0), _READY_TIME)
        return time[:, None].repeat(2, 1)

    def _meeting(self, meeting: Interception, radius: Floats, space: Workspace) -> Floats:
        """Each palm behind the object and facing it. Two hands cup it, and a slow thing is taken from the side."""
        point, speed = meeting.point[:, None], length(meeting.velocity)[:, None, None]
        haste = np.minimum(speed / _HEAD_ON, 1.0) * meeting.quick[:, None, None]
        oncoming = unit(meeting.velocity)[:, None] * -haste + unit(point - space.shoulders) * 0.5 * (1 - haste)
        both = self.used.all(axis=1)[:, None, None]
        side = unit(oncoming - OUTWARD * (0.9 * both + 1 - haste))
        palm = point - side * (radius + _PALM_DEPTH * self._size)[:, None, None]
        palm = space.shoulders + limit_length(palm - space.shoulders, 1.1 * (space.arm + space.lean)[:, None])
        return self._state(palm, unit(side - 0.25 * OUTWARD), space)

    def _state(self, palm: Floats, facing: Floats, space: Workspace) -> Floats:
        reach = palm - space.shoulders
        # Fingers point up for a high ball and down for a low one.
        habit = clamp(-1.5 * (reach[..., 2] / space.arm[:, None] + 0.3), -0.45, 0.45)
        return np.concatenate([palm, self._arms.forearms(reach).wrist_for(facing, habit), palm], axis=-1)

    @staticmethod
    def _ready(space: Workspace) -> Floats:
        state = np.empty((len(space.arm), 2, 8))
        state[..., :3] = state[..., 5:] = space.place(_READY)
        state[..., 3:5] = _READY_WRIST
        return state

    def _giving(self, path: Floats, space: Workspace) -> Floats:
        """The hands yield along the object's own line, which softens the catch and cannot spoil it."""
        state = self.moves.goal.copy()
        state[..., :3] += (unit(path[:, 1] - path[:, 0]) * _GIVE * space.arm[:, None])[:, None]
        return state

    def _holding(self, radius: Floats, space: Workspace) -> Floats:
        both = self.used.all(axis=1)[:, None, None]
        facing = unit(np.where(both, 0.3 * UP - OUTWARD, UP - 0.4 * OUTWARD))
        radius = radius[:, None, None]
        centre = space.place(_HELD + 0.15 * OUTWARD * ~both) + FORWARD * radius / 2
        return self._state(centre - facing * (radius + _PALM_DEPTH * self._size[:, None, None]), facing, space)
