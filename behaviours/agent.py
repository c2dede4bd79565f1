"""What a registered behaviour is given: one agent's beliefs, and the requests that its body takes.

Places are in the world, in metres. A request stands until it is met, refused or replaced, so asking once is enough, and
asking again only aims it again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.errors import AvaError
from ..basics.geometry import UP, direction_of, heading_of, length
from ..motion.body.parts import WHOLE_BODY
from ..motion.control.claims import Rank
from ..motion.errands import FACE_TO_HANDS, IN_FRONT, Errand, Errands
from ..motion.moves.intercept import Intercept
from ..motion.moves.push import lead_time
from ..motion.requests.knowledge import Things
from ..motion.requests.problems import EXPLANATIONS, Problem
from .policy import Group

_RUNNING_SPEED = 3.2
# How near an adult goes to a thing.
_ARMS_LENGTH = 0.8
_UNREADY = 0.2  # How much longer a dive takes from an easy stand than from a keeper's crouch.
_LONGEST_DIVE = 3.6


@dataclass(frozen=True, eq=False)
class Belief:
    """What an agent believes of one stimulus. It may be late, a little out, or wrong."""

    name: str
    group: str
    position: Floats
    velocity: Floats
    radius: float
    moving: bool
    in_sight: bool
    is_agent: bool
    loose: bool  # It can be picked up.
    _stimulus: int


Target: TypeAlias = Belief | Sequence[float] | Floats


class Agent:
    def __init__(self, group: Group, row: int) -> None:
        self._group, self._row = group, row
        self._me: Bools = np.arange(len(group.keys)) == row
        self._catching, self._attending = False, -1
        self.name = str(group.briefing.agent_names[row])
        self.time = 0.0  # Seconds from the first frame.
        self.memory: dict[str, Any] = {}  # The behaviour's own, which lasts for the take.
        self.beliefs: list[Belief] = []  # Of all that it knows of, nearest first.
        self.holding: Belief | None = None
        self.home = self.position  # Where it began.

    @property
    def position(self) -> Floats:
        """On the ground, between its feet."""
        rig = self._group.body.rig
        return rig.root.origin[self._row] * rig.build.scale[self._row]

    @property
    def busy(self) -> bool:
        """It is still on its way, picking up, putting down, throwing, going for a catch, diving or getting up."""
        body = self._group.body
        keyed = ~body.rig.claims.available(Rank.REACH, WHOLE_BODY)
        return bool(((body.errands.errand != Errand.NONE) | keyed | body.catch.going)[self._row])

    @property
    def problem(self) -> str | None:
        """Why its last request was refused."""
        return EXPLANATIONS.get(Problem(self._group.body.errands.problem[self._row]))

    def belief(self, name: str) -> Belief | None:
        """Of the nearest stimulus that has this name or is in this group, if it knows of one."""
        return next((one for one in self.beliefs if name in (one.name, one.group)), None)

    def distance_to(self, target: Target) -> float:
        """Over the ground."""
        return float(length((_place_of(target) - self.position)[:2]))

    def go_to(self, target: Target, run: bool = False) -> None:
        """Walk or run to a place, or up to a stimulus, round the obstacles that it knows of."""
        short, stimulus = 0.0, -1
        if isinstance(target, Belief):
            short, stimulus = target.radius + _ARMS_LENGTH * self._size, target._stimulus
        self._errands().go_to(self._me, _place_of(target), self._speed(run), short, stimulus=stimulus)

    def face(self, target: Target) -> None:
        heading = heading_of(_place_of(target) - self.position)
        self._errands().go_to(self._me, self.position, self._speed(False), facing=heading)

    def watch(self, thing: Belief | None) -> None:
        """Attend to this above all else; with None, to whatever deserves it."""
        self._attending = -1 if thing is None else _stimulus_of(thing)

    def pick_up(self, thing: Belief, run: bool = False) -> None:
        """Go to it, and take it in one hand or two. It must have Take Over on."""
        self._errands().pick_up(self._me, np.array(_stimulus_of(thing)), self._speed(run))

    def put_down(self, place: Target | None = None) -> None:
        """Go to a place on some surface, and set there what it holds; with none, on the ground before it."""
        errands = self._errands()
        if place is None:
            if errands.errand[self._row] == Errand.PUT_DOWN:
                return
            ahead = direction_of(self._group.body.rig.root.heading[self._row])
            place = self.position + np.append(ahead, 0.0) * IN_FRONT * self._size
        on_top = UP * place.radius if isinstance(place, Belief) else 0.0
        errands.put_down(self._me, _place_of(place) + on_top, self._speed(False))

    def throw(self, target: Target, overarm: bool | None = None) -> None:
        """Throw what it holds through a place, at a stimulus, or to another agent's hands. Far throws go overarm."""
        place = _place_of(target)
        if isinstance(target, Belief) and target.is_agent:
            place = place - UP * FACE_TO_HANDS * self._size
        far = self._group.body.errands.is_far(place)
        self._errands().throw(self._me, place, far if overarm is None else bool(overarm))

    def catch(self) -> None:
        """From now on, go for whatever it attends to that flies within its range."""
        self._errands().cancel(self._me)
        self._catching = True

    def dive(self, target: Target) -> None:
        """Dive for a place in any direction, land and get up. It does nothing while it is down."""
        body, row, point = self._group.body, self._row, np.tile(_place_of(target), (len(self._me), 1))
        if not body.rig.claims.available(Rank.THROW, WHOLE_BODY)[row]:
            return
        self._errands().cancel(self._me)
        distance, height = self.distance_to(target) / self._size, (point[row, 2] - self.position[2]) / self._size
        if not body.steps[row] or max(distance, height) > _LONGEST_DIVE:
            body.errands.problem[row] = Problem.OUT_OF_REACH if body.steps[row] else Problem.NO_LEGS
            return
        heading = body.diving.heading_for(point)
        time = self.time + (lead_time(np.array(distance), np.array(height)) + _UNREADY) * body.build.tempo
        radius = np.full(len(point), target.radius if isinstance(target, Belief) else 0.0)
        facing = np.column_stack([direction_of(heading), 0 * heading])
        body.interceptor.aim(
            self.time, self._me, Intercept(point, time, radius, 0 * time, heading, facing, point[:, :2])
        )
        body.interceptor.dive(np.array([row]))
        body.diving.reach(np.array([row]))

    def stop(self) -> None:
        self._errands().cancel(self._me)

    @property
    def _size(self) -> float:
        return float(self._group.body.build.scale[self._row])

    def _speed(self, run: bool) -> float:
        return _RUNNING_SPEED if run else float(self._group.walk.walk_speed[self._row])

    def _errands(self) -> Errands:
        """For a new request, which ends any readiness to catch."""
        self._catching = False
        return self._group.body.errands

    def _learn(self, now: float, things: Things, held: int) -> None:
        briefing, row = self._group.briefing, self._row

        def belief(stimulus: int) -> Belief:
            pair = row, stimulus
            return Belief(
                str(briefing.names[stimulus]),
                str(briefing.groups[stimulus]),
                things.position[pair].copy(),
                things.velocity[pair] * things.moving[pair],
                float(things.radius[pair]),
                bool(things.moving[pair]),
                bool(things.in_sight[pair]),
                bool(briefing.is_agent[stimulus]),
                bool(briefing.loose[stimulus]),
                stimulus,
            )

        self.time, self.holding = now, belief(held) if held >= 0 else None
        (known,) = things.known[row].nonzero()
        self.beliefs = list(map(belief, known[length(things.position[row, known] - self.position).argsort()].tolist()))


def _stimulus_of(thing: object) -> int:
    if not isinstance(thing, Belief):
        raise AvaError(f"{thing!r} is not a belief. Pass one of agent.beliefs.")
    return thing._stimulus


def _place_of(target: Target) -> Floats:
    if isinstance(target, Belief):
        return target.position
    try:
        place = np.array(target, float)
    except (TypeError, ValueError) as error:
        raise AvaError(f"{target!r} is not a place. Pass x, y and z in metres, or one of agent.beliefs.") from error
    if place.shape != (3,) or not np.isfinite(place).all():
        raise AvaError(f"{target!r} is not a place. Pass x, y and z in metres, or one of agent.beliefs.")
    return place
