"""Wandering: it goes toward what it is analysing, or else on with its stroll."""

import numpy as np

from ..basics import noise
from ..basics.arrays import Bools, Floats
from ..basics.clock import TICKS_PER_SECOND
from ..basics.geometry import direction_of, dot, heading_of, length, limit_length, unit, wrapped
from ..motion.requests.kinds import URGENT
from ..motion.requests.knowledge import Knowledge
from ..motion.requests.requests import Halt, Steer, Stop
from ..motion.requests.tasks import NO_TASK, Task
from ..perception.attention.focus import Focus
from ..perception.senses.vision_space import by_attention
from .policy import Group, Report

# Lengths are for an adult.
_VIEWING_DISTANCE_METRES = 1.5
_NEXT_STROLL_WITHIN_METRES = 1.2
# It looks before it sets off.
_FIRST_STEP_SECONDS = 0.375
# The share of its pace that is left at the greatest attention factor.
_ABSORBED_PACE = 0.25
# At rest, a smaller turn is left to the head.
_WORTH_A_STEP_RADIANS = np.radians(30)
_FAR_METRES = 100.0  # So that a place to face gives the same bearing from wherever it stops.
_STROLL_CHOICES = 6
_RECOIL_SECONDS = 0.4
_RECOIL_SPEED = 0.8


class Wander:
    activities: tuple[str, ...] = ("standing", "walking", "analysing")

    def __init__(self, group: Group) -> None:
        self._body, self._settings, self._keys = group.body, group.walk, group.keys
        self._home = self._body.place
        self._stroll = np.full_like(self._home, np.nan)
        self._analysing: Bools = np.zeros(len(self._keys), bool)
        self._body.ask(self._body.everyone, Halt())

    def decide(self, now: float, knowledge: Knowledge) -> None:
        if now < _FIRST_STEP_SECONDS:
            return
        body, focus, size, place = self._body, knowledge.focus, self._body.size, self._body.place
        level = body.position[:, 2]
        # It has come to a wall or an edge, and its next stroll leads away from that.
        is_barred = (body.task == NO_TASK) & ~np.isnan(self._stroll[:, 0])
        self._stroll[is_barred] = np.nan
        self._analysing = analysing = (focus.stimulus >= 0) & ~focus.identified
        if np.isnan(self._stroll[~analysing]).any():
            self._renew_stroll(round(now * TICKS_PER_SECOND), direction_of(body.heading + np.pi * is_barred))
        subject = focus.position[:, :2]
        nearest = self._home + limit_length(subject - self._home, self._settings.roam_radius)
        goal = np.where(analysing[:, None], nearest, self._stroll)
        viewing = np.minimum(focus.radius, size) + _VIEWING_DISTANCE_METRES * size - length(subject - nearest)
        # It never backs away from what comes nearer than that.
        short = np.minimum(np.maximum(viewing, 0.0) * analysing, length(goal - place))
        bearing = heading_of(subject - place)
        settled = (np.abs(wrapped(bearing - body.wanted_heading)) < _WORTH_A_STEP_RADIANS) & body.is_settled
        ahead = place + direction_of(np.where(settled, body.wanted_heading, bearing)) * _FAR_METRES
        facing = np.where(analysing[:, None], np.column_stack([ahead, level]), np.nan)
        pace = self._settings.walk_speed * [by_attention(factor, 1.0, _ABSORBED_PACE) for factor in focus.attention]
        # What it analyses may be on another floor, but its strolls keep to the one that it is on.
        to = np.column_stack([goal, np.where(analysing, np.minimum(focus.position[:, 2], level + size), level)])
        is_bumped = self._back_off(now, focus)
        body.ask(~is_bumped, Task("go_to", to, facing=facing, speed=pace, distance=short, is_rough=True))
        self._stroll[analysing | (length(goal - place) < _NEXT_STROLL_WITHIN_METRES * size)] = np.nan

    def report(self) -> Report:
        return Report({"analysing": self._analysing, "walking": ~self._body.is_settled})

    def _back_off(self, now: float, focus: Focus) -> Bools:
        """Step back from what it has walked into, or it would stand inside it."""
        body = self._body
        bumped = (focus.stimulus >= 0) & (now - focus.felt_at < _RECOIL_SECONDS)
        if bumped.any():
            away = unit(body.place - focus.position[:, :2]) * body.size[:, None]
            body.ask(bumped, Stop())
            body.ask(bumped, Steer(body.place + away, body.heading, _RECOIL_SPEED, URGENT))
        return bumped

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
