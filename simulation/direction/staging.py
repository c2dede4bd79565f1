"""Beats for the whole body: one agent sets off early, walks round the furniture, and acts on time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import DECISION
from ...basics.geometry import UP, direction_of, heading_of, length, wrapped
from ...motion.controller import Controller
from ...motion.errands import FACE_TO_HANDS, Errand
from ...motion.requests.knowledge import Knowledge, Things
from ...motion.requests.problems import Problem
from ...perception.memory.cognitive_map import MappedBoxes
from ..scene.source import Marks, Solids
from .approach import Approach
from .beats import Beat, Landing, Strike
from .floor_plan import FloorPlan
from .marks import Target, target_of
from .run_up import RunUp

_ME = np.ones(1, bool)
# For an adult: how far from a person and from a thing it stops, how much further off is no arrival, and how far either
# end may move before the way is planned again, which is not done more often than every so many seconds.
_FROM_A_PERSON, _FROM_A_THING, _TOO_FAR, _MOVED, _REPLANNING_TIME = 1.0, 0.5, 1.0, 0.25, 0.4
# For an adult, by the height of a thing: how much further off than is best it can easily take it.
_LEAN_HEIGHTS, _EASY_LEANS = (0.3, 0.6, 1.1, 1.6), (0.0, 0.3, 0.3, 0.0)
# Seconds to spare before the hands set off, and for which a beat may be late before it is given up.
_SPARE, _PATIENCE = 0.12, 30.0
# It looks at its target for the last seconds of its way, unless that lies further to the side than this.
_EYES_AHEAD, _BESIDE = 1.3, np.radians(95)
# A surface is looked for from this far above a mark to that far below.
_ABOVE, _BELOW = 0.05, 0.4
# For an adult: how far ahead it sets a thing that has no mark, and on how high a surface at most.
_OVER_AN_EDGE, _COUNTER = 0.53, 1.3
# The share of what a thing is off its mark that the hands make good at each decision, once they are down.
_CORRECTING = 0.25


@dataclass(frozen=True)
class Truths:
    """What direction may know, and an agent may not."""

    marks: Marks | None
    solids: Solids | None
    stimuli: Floats  # (S, 3)
    half_size: Floats  # (S, 3)
    held: int  # What the agent holds, or -1.
    others: Floats  # (n, 2) Where the other characters stand.


class Staging:
    """For a body that is one agent's alone."""

    def __init__(self, body: Controller, walk_speed: float) -> None:
        self._body, self._walk_speed, self._scale = body, walk_speed, float(body.build.scale[0])
        self._done = 0
        self._reset()

    def direct(self, now: float, beats: Sequence[Beat], truths: Truths, landings: list[Landing]) -> bool:
        """Returns whether a beat has the body, which its behaviour must then leave alone. It adds to `landings`."""
        if self._done >= len(beats) or now < (beat := beats[self._done]).time - beat.lead:
            return False
        problem = self._kick(now, beat, beat.strike) if beat.strike else self._pursue(now, beat, truths)
        if problem is None:
            return self._has_begun
        landings.append(Landing(beat, now, problem))
        body, self._done = self._body, self._done + 1
        if problem:
            body.errands.cancel(_ME)
        body.errands.problem[:], body.errands.rooted[:], body.errands.due[:] = Problem.NONE, False, -np.inf
        body.locomotion.go_home(body.home.moving)
        self._reset()
        return True

    def follow_through(self, now: float, knowledge: Knowledge, truths: Truths) -> None:
        """In place of the body's own `pursue`. Its way is clear, and it is told where things are."""
        count = (1, len(truths.stimuli))
        told, nowhere = np.ones(count, bool), np.zeros((*count, 3))
        things = Things(told, truths.stimuli[None], nowhere, truths.half_size.max(axis=1)[None], ~told, told)
        self._body.pursue(
            now, replace(knowledge, things=lambda: things, obstacles=lambda: MappedBoxes(~told, nowhere, nowhere))
        )
        if self._in_view is not None:
            self._body.intent.look[0] = self._in_view

    def _reset(self) -> None:
        self._approach: Approach | None = None
        self._run_up: RunUp | None = None
        self._planned: tuple[float, Floats, Floats] | None = None  # When, from where and to where.
        self._has_begun = self._is_acting = False
        self._correction: Floats = np.zeros(3)
        self._before_it: Floats | None = None
        self._trouble = Problem.NONE
        self._in_view: Floats | None = None  # What it keeps its eyes on.

    def _kick(self, now: float, beat: Beat, strike: Strike) -> Problem | None:
        body = self._body
        if not body.steps[0]:
            return Problem.NO_LEGS
        self._run_up = self._run_up or RunUp(body, strike, beat.time)
        if not self._has_begun:
            if not self._run_up.is_due(now):
                return None
            self._has_begun = True
            body.stand_down(now)
        # A ball that is on its way is for the eyes to follow.
        self._in_view = self._run_up.in_view if strike.is_at_rest and now > beat.time - _EYES_AHEAD else None
        return self._run_up.pursue(now)

    def _pursue(self, now: float, beat: Beat, truths: Truths) -> Problem | None:
        """None until it has landed or failed."""
        body, target = self._body, target_of(beat, truths.marks) or self._surface_ahead(truths.solids)
        if self._is_acting:
            return self._act(now, beat, target, truths)
        if now > beat.time + _PATIENCE:
            return Problem.NO_WAY
        point = self._point_of(beat, target, truths)
        if problem := self._obstacle_to(beat, truths) or self._plan(now, beat, target, point, truths):
            # Things may yet change before it has to begin.
            return problem if now >= beat.time - self._acting_time(beat, point) else None
        there_by = beat.time - self._acting_time(beat, point)
        approach, spare = self._approach, _SPARE * (beat.kind != "go_to")
        walking = 0.0 if approach is None else float(approach.duration(np.array(self._walk_speed))) + spare
        if not self._has_begun and now + DECISION / 2 < there_by - walking:
            return None
        if not self._has_begun:
            self._has_begun = True
            body.stand_down(now)
        turn = wrapped(heading_of(point[:2] - body.locomotion.place[0]) - body.rig.root.heading[0])
        is_in_view = now > there_by - _EYES_AHEAD and abs(turn) < _BESIDE and (beat.kind != "go_to" or target.face)
        self._in_view = (target.position if target.face else point) if is_in_view else None
        if approach is not None:
            body.locomotion.keeps_place[:] = True
            approach.walk(there_by - spare - now)
        if not (approach is None or approach.is_there) or now + DECISION / 2 < there_by:
            return None
        self._is_acting = True
        return Problem.NONE if beat.kind == "go_to" else self._act(now, beat, target, truths, begins=True)

    def _obstacle_to(self, beat: Beat, truths: Truths) -> Problem:
        if beat.kind == "go_to":
            return Problem.NONE if self._body.steps[0] else Problem.NO_LEGS
        if not self._body.body.has_arms[0]:
            return Problem.NO_ARMS
        if beat.kind == "pick_up":
            return Problem.HANDS_FULL if truths.held >= 0 else Problem.NONE
        return Problem.HANDS_EMPTY if truths.held < 0 else Problem.NONE

    def _plan(self, now: float, beat: Beat, target: Target, point: Floats, truths: Truths) -> Problem:
        body, place = self._body, self._body.locomotion.place[0]
        if self._planned:
            at, start, goal = self._planned
            moved = max(length(point - goal), length(place - start) * (not self._has_begun))
            if moved < _MOVED * self._scale or now < at + _REPLANNING_TIME:
                return self._trouble
        self._planned, self._trouble = (now, place, point), Problem.NONE
        # A character that the animator has seated, or keeps walking, acts from where it is if it can.
        is_bound = not body.stands_free[0] or body.locomotion.on_path[0]
        can_act = beat.kind == "throw" or (beat.kind != "go_to" and body.handling.can_reach(point[None], ~_ME)[0])
        if not body.steps[0] or (is_bound and can_act) or (body.locomotion.on_path[0] and beat.kind != "go_to"):
            self._approach = None
        elif beat.kind == "throw":
            self._approach = Approach(body, np.array([place, place]), float(heading_of(point[:2] - place)))
        else:
            distance = self._standing_distance(beat, target, point)
            ground = np.append(place, body.rig.root.origin[0, 2] * self._scale)
            plan = FloorPlan(truths.solids, truths.others, ground, point, self._scale, body.body.stature[0])
            way = plan.way(distance, self._easy_lean(point, ground) * (beat.kind != "go_to"))
            if beat.kind != "go_to" and length(way[-1] - place) < _MOVED * self._scale / 2:
                way = np.array([place, place])
            short = length(point[:2] - way[-1])
            self._approach = Approach(
                body, way, float(heading_of(point[:2] - way[-1])) if short > self._scale / 10 else np.nan
            )
            if short > distance + length(target.half_size[:2]) * (beat.kind == "go_to") + _TOO_FAR * self._scale:
                self._trouble = Problem.NO_WAY
        return self._trouble

    def _easy_lean(self, point: Floats, ground: Floats) -> float:
        return float(np.interp((point[2] - ground[2]) / self._scale, _LEAN_HEIGHTS, _EASY_LEANS)) * self._scale

    def _standing_distance(self, beat: Beat, target: Target, point: Floats) -> float:
        radius = target.half_size[:2].max()
        if beat.kind != "go_to":
            held = radius if beat.kind == "pick_up" else self._body.carry.radius[0]
            return float(self._body.handling.distance_for(point[None], np.array([held]))[0])
        if target.face:
            return _FROM_A_PERSON * self._scale
        return float(radius + _FROM_A_THING * self._scale) if target.stimulus >= 0 and radius else 0.0

    def _acting_time(self, beat: Beat, point: Floats) -> float:
        """From setting the hands going until it lands."""
        body = self._body
        if beat.kind == "throw":
            return float(body.throw.wind_up(body.errands.is_far(point[None]))[0])
        return 0.0 if beat.kind == "go_to" else float(body.handling.duration(point[None], beat.kind == "put_down")[0])

    def _act(self, now: float, beat: Beat, target: Target, truths: Truths, begins: bool = False) -> Problem | None:
        errands, point = self._body.errands, self._point_of(beat, target, truths)
        if truths.held == target.stimulus if beat.kind == "pick_up" else truths.held < 0:
            return Problem.NONE
        if not begins and errands.problem[0]:
            return Problem(errands.problem[0])
        if now > beat.time + _PATIENCE:
            return Problem.OUT_OF_REACH
        if not begins and errands.errand[0] == Errand.NONE:
            return None
        errands.rooted[:], errands.due[:] = True, beat.time
        if beat.kind == "pick_up":
            errands.pick_up(_ME, np.array([target.stimulus]), self._walk_speed)
        elif beat.kind == "put_down":
            errands.put_down(_ME, self._where_to_set(point, truths)[None], self._walk_speed)
        else:
            errands.throw(_ME, point[None], errands.is_far(point[None]) if begins else errands.overarm)
        return None

    def _point_of(self, beat: Beat, target: Target, truths: Truths) -> Floats:
        if beat.kind == "throw":
            return target.position - UP * FACE_TO_HANDS * self._scale * bool(target.face)
        if beat.kind != "put_down":
            return target.position
        return _surface_at(target.top, _ABOVE, truths.solids)

    def _where_to_set(self, place: Floats, truths: Truths) -> Floats:
        """The place to ask of hands that feel only roughly how the thing sits in them."""
        body, held, marks = self._body, truths.held, truths.marks
        centre, half = truths.stimuli[held], truths.half_size[held]
        # It is the origin that goes on the mark, as it would if the animator snapped it there.
        origins = [] if marks is None else marks.origin[marks.stimulus == held]
        foot = next((origin for origin in origins if (np.abs(origin - centre) < half)[:2].all()), centre)
        foot = np.append(foot[:2], centre[2] - half[2])
        if not body.rig.has_hold[0]:
            return place
        felt = body.carry.held_at(np.zeros(1, int), body.pose, body.rig.holding)[0] - UP * body.carry.radius[0]
        if body.handling.closing[0]:
            self._correction = self._correction + (place - foot) * (1 - UP) * _CORRECTING
        return place + felt - foot + self._correction

    def _surface_ahead(self, solids: Solids | None) -> Target:
        if self._before_it is None or not self._has_begun:
            root = self._body.rig.root
            ahead = root.origin[0] + np.append(direction_of(root.heading)[0], 0.0) * _OVER_AN_EDGE
            self._before_it = _surface_at(ahead * self._scale, _COUNTER * self._scale, solids)
        return Target(self._before_it, np.zeros(3))


def _surface_at(point: Floats, above: float, solids: Solids | None) -> Floats:
    """The first from that far above the point down to a little below it, or else the point."""
    start, end = point + UP * above, point - UP * _BELOW
    share = np.inf if solids is None else solids.cast(start[None], end[None])[0][0]
    return start + (end - start) * share if np.isfinite(share) else point
