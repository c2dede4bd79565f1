"""Where a walker wants to go, and how fast: toward what it is analysing, or else on with its stroll."""

from dataclasses import replace

import numpy as np

from ...basics import noise
from ...basics.arrays import Floats, Ints
from ...basics.geometry import clamp, dot, length, limit_length, smoothstep, unit
from ...perception.attention.focus import Focus
from ...perception.memory.cognitive_map import MappedBoxes
from ...perception.senses.vision_space import by_attention
from ..behaviour import Knowledge
from ..body.skeleton import Body
from .course import Course, direction_of, heading_of, wrapped
from .route import Footprints
from .settings import WalkSettings

ACTIVITIES = ("standing", "walking", "analysing")
_STANDING, _WALKING, _ANALYSING = range(3)

# Metres, for an adult: the room it leaves round things, the least that it accepts, and how near it goes to look.
_MARGIN, _LEAST_MARGIN, _VIEWING_DISTANCE = 0.5, 0.3, 1.5
_ARRIVED, _LOOK_AHEAD = 0.8, 3.0
_BRAKING_TIME = 0.9
# The share of its pace that is left at the greatest attention factor.
_ABSORBED_PACE = 0.25
# It keeps clear of where a moving focus will be for the longest of these times that leaves it outside.
_FORESIGHT = (0.5, 1.5, 4.0)
_DRIFT_SHARE = 0.15
# At rest, a smaller turn is left to the head.
_WORTH_A_STEP = np.radians(30)
_STROLL_CHOICES = 6


class Steering:
    def __init__(self, body: Body, settings: WalkSettings, keys: Ints, course: Course, ground: Floats) -> None:
        self._settings, self._keys, self._course = settings, keys, course
        self._size, self._heights = body.size, (ground + 0.05 * body.size, ground + body.stature)
        self._home = course.place.copy()
        self._stroll = np.full_like(self._home, np.nan)
        self._way = direction_of(course.heading)
        self._drift: Floats = np.zeros((len(keys), 3))
        self._drifting: Ints = np.full(len(keys), -1)
        self.activity: Ints = np.full(len(keys), _STANDING)

    def decide(self, tick: int, knowledge: Knowledge) -> tuple[Floats, Floats]:
        """The heading (A,) and the speed (A,) to make for."""
        focus, course, size = knowledge.focus, self._course, self._size
        place, ahead = course.place, direction_of(course.heading)
        self._note_drift(focus)
        # It stops short of what it is analysing, and so need foresee only what it has done with.
        passing = np.where(focus.identified, focus.stimulus, -1)
        footprints = Footprints.near(
            _with_foresight(knowledge.obstacles(), passing, self._drift, place), place, *self._heights
        )
        analysing = (focus.stimulus >= 0) & ~focus.identified
        self._renew_stroll(tick, ahead)
        subject = focus.position[:, :2]
        nearest = self._home + limit_length(subject - self._home, self._settings.roam_radius)
        goal = np.where(analysing[:, None], nearest, self._stroll)
        to_go = length(goal - place) - _ARRIVED / 2 * size
        to_subject = length(subject - place) - np.minimum(focus.radius, size) - _VIEWING_DISTANCE * size
        to_go = np.where(analysing, np.minimum(to_go, to_subject), to_go)

        bend = footprints.next_point(place, self._way, goal, _MARGIN * size)
        if np.isnan(bend).any():
            bend = np.where(np.isnan(bend), footprints.next_point(place, self._way, goal, _LEAST_MARGIN * size), bend)
        barred = np.isnan(bend[:, 0])
        going = ~barred & (to_go > 0.1 * size)
        facing = np.where(analysing[:, None], subject - place, ahead)
        turn = wrapped(heading_of(np.where(going[:, None], bend - place, facing)) - course.heading)
        turn *= going | (np.abs(turn) > _WORTH_A_STEP) | (np.abs(course.turn_rate) > 0.2)

        room = footprints.room_ahead(place, ahead * (_LOOK_AHEAD * size)[:, None], _LEAST_MARGIN * size)
        pace = self._settings.walk_speed * course.tempo * by_attention(focus.attention, 1.0, _ABSORBED_PACE)
        pace *= 1 - smoothstep((np.abs(turn) - 0.3) / 1.4)
        speed = going * clamp(np.minimum(to_go, room) / (_BRAKING_TIME * course.tempo), 0.0, pace)

        taken = (footprints.solid & (footprints.gap(goal) < (_MARGIN * size)[:, None])).any(axis=1)
        self._stroll[analysing | barred | taken | (to_go < _ARRIVED * size)] = np.nan
        self.activity = np.where(analysing, _ANALYSING, np.where(going, _WALKING, _STANDING))
        self._way = direction_of(course.heading + turn)
        return course.heading + turn, speed

    def _note_drift(self, focus: Focus) -> None:
        """Average the focus's velocity, or the way round it would flicker with the noise."""
        kept = self._drift * (focus.stimulus == self._drifting)[:, None]
        self._drift = kept + (focus.velocity * focus.moving[:, None] - kept) * _DRIFT_SHARE
        self._drifting = focus.stimulus

    def _renew_stroll(self, tick: int, ahead: Floats) -> None:
        """Give a goal to those who have none: on the rim of their range, far off and little out of their way."""
        place, radius = self._course.place, self._settings.roam_radius[:, None, None]
        first = noise.uniform(self._keys, "stroll", tick)
        around = direction_of(2 * np.pi * (first + np.arange(_STROLL_CHOICES) / _STROLL_CHOICES))
        straight_on = unit(place + ahead * radius[:, 0] - self._home)
        choices = self._home[:, None] + radius * np.concatenate([straight_on[:, None], around], axis=1)
        offset = choices - place[:, None]
        appeal = dot(unit(offset), ahead[:, None]) + np.minimum(4 * length(offset) / (radius[..., 0] + 1e-6), 3.0)
        chosen = choices[np.arange(len(place)), appeal.argmax(axis=1)]
        self._stroll = np.where(np.isnan(self._stroll), chosen, self._stroll)


def _with_foresight(boxes: MappedBoxes, stimulus: Ints, velocity: Floats, place: Floats) -> MappedBoxes:
    """The map, with a `stimulus` (A,) stretched over the ground that it is about to cover, short of `place` (A, 2).

    That makes the way behind it the shorter one. Racing it to pass in front would never end.
    """
    moving = stimulus[:, None] == np.arange(boxes.mapped.shape[1])
    low, high = boxes.low, boxes.high
    for seconds in _FORESIGHT:
        travel = moving[..., None] * (velocity * (seconds, seconds, 0.0))[:, None]
        longer = boxes.low + np.minimum(travel, 0.0), boxes.high + np.maximum(travel, 0.0)
        outside = ((place[:, None] < longer[0][..., :2]) | (place[:, None] > longer[1][..., :2])).any(-1, keepdims=True)
        low, high = np.where(outside, longer[0], low), np.where(outside, longer[1], high)
    return replace(boxes, low=low, high=high)
