"""Wandering: it goes toward what it is analysing, or else on with its stroll."""

from dataclasses import replace

import numpy as np

from ..basics import noise
from ..basics.arrays import Bools, Floats, Ints
from ..basics.clock import DECISION, TICKS_PER_SECOND
from ..basics.geometry import direction_of, dot, heading_of, length, limit_length, unit, wrapped
from ..motion.requests.kinds import URGENT
from ..motion.requests.knowledge import Knowledge
from ..motion.requests.requests import Halt, HeadFor, Steer
from ..perception.attention.focus import Focus
from ..perception.memory.cognitive_map import MappedBoxes
from ..perception.senses.vision_space import by_attention
from .policy import Group, Report

# Lengths are for an adult.
_VIEWING_DISTANCE_METRES = 1.5
_NEXT_STROLL_WITHIN_METRES = 1.2
# It looks before it sets off.
_FIRST_STEP_SECONDS = 0.375
# The share of its pace that is left at the greatest attention factor.
_ABSORBED_PACE = 0.25
# It keeps clear of where a moving focus will be for the longest of these times that leaves it outside.
_FORESIGHT_SECONDS = (0.5, 1.5, 4.0)
_DRIFT_SHARE = DECISION / 0.8
# At rest, a smaller turn is left to the head.
_WORTH_A_STEP_RADIANS = np.radians(30)
_STROLL_CHOICES = 6
_RECOIL_SECONDS = 0.4
_RECOIL_SPEED = 0.8


class Wander:
    activities: tuple[str, ...] = ("standing", "walking", "analysing")

    def __init__(self, group: Group) -> None:
        self._body, self._settings, self._keys = group.body, group.walk, group.keys
        self._home = self._body.place
        self._stroll = np.full_like(self._home, np.nan)
        self._drift: Floats = np.zeros((len(self._keys), 3))
        self._drifting: Ints = np.full(len(self._keys), -1)
        self._analysing: Bools = np.zeros(len(self._keys), bool)
        self._body.ask(self._body.everyone, Halt())

    def decide(self, now: float, knowledge: Knowledge) -> None:
        if now < _FIRST_STEP_SECONDS:
            return
        body, focus, size, place = self._body, knowledge.focus, self._body.size, self._body.place
        self._note_drift(focus)
        self._analysing = analysing = (focus.stimulus >= 0) & ~focus.identified
        if np.isnan(self._stroll[~analysing]).any():
            self._renew_stroll(round(now * TICKS_PER_SECOND), direction_of(body.heading))
        subject = focus.position[:, :2]
        nearest = self._home + limit_length(subject - self._home, self._settings.roam_radius)
        goal = np.where(analysing[:, None], nearest, self._stroll)
        viewing = np.minimum(focus.radius, size) + _VIEWING_DISTANCE_METRES * size - length(subject - nearest)
        # It never backs away from what comes nearer than that.
        short = np.minimum(np.maximum(viewing, 0.0) * analysing, length(goal - place))
        bearing = heading_of(subject - place)
        settled = (np.abs(wrapped(bearing - body.wanted_heading)) < _WORTH_A_STEP_RADIANS) & body.is_settled
        facing = np.where(analysing, np.where(settled, body.wanted_heading, bearing), np.nan)
        pace = self._settings.walk_speed * by_attention(focus.attention, 1.0, _ABSORBED_PACE)
        # It stops short of what it is analysing, and so need foresee only what it has done with.
        obstacles = _with_foresight(
            knowledge.obstacles(), np.where(focus.identified, focus.stimulus, -1), self._drift, place
        )
        body.ask(body.everyone, HeadFor(goal, short, pace, facing, obstacles))

        self._back_off(now, focus)
        self._stroll[analysing | body.is_hemmed_in | (length(goal - place) < _NEXT_STROLL_WITHIN_METRES * size)] = (
            np.nan
        )

    def report(self) -> Report:
        return Report({"analysing": self._analysing, "walking": ~self._body.is_settled})

    def _back_off(self, now: float, focus: Focus) -> None:
        """Step back from what it has walked into, or it would stand inside it."""
        body = self._body
        bumped = (focus.stimulus >= 0) & (now - focus.felt_at < _RECOIL_SECONDS)
        if bumped.any():
            away = unit(body.place - focus.position[:, :2]) * body.size[:, None]
            body.ask(bumped, Steer(body.place + away, body.heading, _RECOIL_SPEED, URGENT))

    def _note_drift(self, focus: Focus) -> None:
        """Average the focus's velocity, or the way round it would flicker with the noise."""
        kept = self._drift * (focus.stimulus == self._drifting)[:, None]
        self._drift = kept + (focus.velocity * focus.moving[:, None] - kept) * _DRIFT_SHARE
        self._drifting = focus.stimulus

    def _renew_stroll(self, tick: int, ahead: Floats) -> None:
        """Give a goal to those who have none: on the rim of their range, far off and little out of their way."""
        place, radius = self._body.place, self._settings.roam_radius[:, None, None]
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
    for seconds in _FORESIGHT_SECONDS:
        travel = moving[..., None] * (velocity * (seconds, seconds, 0.0))[:, None]
        longer = boxes.low + np.minimum(travel, 0.0), boxes.high + np.maximum(travel, 0.0)
        outside = ((place[:, None] < longer[0][..., :2]) | (place[:, None] > longer[1][..., :2])).any(-1, keepdims=True)
        low, high = np.where(outside, longer[0], low), np.where(outside, longer[1], high)
    return replace(boxes, low=low, high=high)
