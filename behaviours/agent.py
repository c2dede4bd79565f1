"""What a registered behaviour is given: one agent's beliefs, and the requests that its body takes.

Places are in the world, in metres. A request stands until it is met, refused or replaced, so asking once is enough, and
asking again only aims it again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from ..basics.geometry import direction_of, length
from ..motion.requests.kinds import Manner, Movement
from ..motion.requests.knowledge import Things
from ..motion.requests.problems import EXPLANATIONS, Problem
from ..motion.requests.requests import Ignore, Stop
from ..motion.requests.tasks import NO_STIMULUS, NO_TASK, Task
from ..motion.skills.catalogue import OFFERS
from .policy import Group

# For an adult.
_RUNNING_SPEED = 3.2
_IN_FRONT_METRES = 0.45  # Where it puts a thing down.
_NOWHERE: Floats = np.full(3, np.nan)
_SKILLS = [name for name, offer in OFFERS.items() if not offer.needs_action]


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
    _half_size: Floats


Target: TypeAlias = Belief | Sequence[float] | Floats


class Agent:
    def __init__(self, group: Group, row: int) -> None:
        self._group, self._row, self._body = group, row, group.body.only(np.array([row]))
        self._catching, self._attending, self._looking = False, NO_STIMULUS, _NOWHERE
        self.name = str(group.briefing.agent_names[row])
        self.time = 0.0  # Seconds from the first frame.
        self.memory: dict[str, Any] = {}  # The behaviour's own, which lasts for the take.
        self.beliefs: list[Belief] = []  # Of all that it knows of, nearest first.
        self.holding: Belief | None = None
        self.home = self.position  # Where it began.

    @property
    def position(self) -> Floats:
        """On the ground, between its feet or under its seat."""
        return self._body.position[0]

    @property
    def busy(self) -> bool:
        """A request is still under way, or it is going for a catch, following through, or getting up."""
        body = self._body
        return bool(((body.task != NO_TASK) | ~body.is_free_for(Movement.REACH) | body.is_catching)[0])

    @property
    def seated(self) -> bool:
        return bool(self._body.is_seated[0])

    @property
    def problem(self) -> str | None:
        """Why its last request was refused."""
        return EXPLANATIONS.get(Problem(self._body.problem[0]))

    def belief(self, name: str) -> Belief | None:
        """Of the nearest stimulus that has this name or is in this group, if it knows of one."""
        return next((one for one in self.beliefs if name in (one.name, one.group)), None)

    def distance_to(self, target: Target) -> float:
        """Over the ground."""
        return float(length((_place_of(target) - self.position)[:2]))

    def ask(
        self,
        skill: str,
        target: Target | None = None,
        *,
        facing: Target | None = None,
        run: bool = False,
        at: float | None = None,
    ) -> None:
        """Any skill by its name, as a beat would. With a time `at`, it sets off so as to land then."""
        if not isinstance(skill, str) or skill not in _SKILLS:
            raise AvaError(f"There is no skill {skill!r}. Use one of: {', '.join(_SKILLS)}.")
        offer = OFFERS[skill]
        if target is not None and offer.target == "none":
            raise AvaError(f"'{skill}' has no target. Leave it out.")
        if (facing is not None and not offer.takes_facing) or (facing is None and offer.needs_facing):
            raise AvaError(
                f"'{skill}' {'needs' if facing is None else 'takes no'} 'facing'. See the guide to behaviours."
            )
        if at is not None and not (isinstance(at, Real) and np.isfinite(at)):
            raise AvaError(f"{at!r} is not a time. Give seconds from the first frame, as agent.time has them.")
        self._ask(skill, target, run, facing=_place_or_nowhere(facing)[None], deadline=-np.inf if at is None else at)

    def go_to(self, target: Target, run: bool = False) -> None:
        """Walk or run to a place, or up to a stimulus, round the obstacles that it knows of."""
        self._ask("go_to", target, run)

    def face(self, target: Target) -> None:
        self._ask("face", target)

    def pick_up(self, thing: Belief, run: bool = False) -> None:
        """Go to it, and take it in one hand or two. It must have Take Over on."""
        self._ask("pick_up", thing, run)

    def put_down(self, place: Target | None = None) -> None:
        """Go to a place on some surface, and set there what it holds; with none, on the ground before it."""
        if place is None:
            if self._body.task[0] == "put_down":
                return
            ahead = np.append(direction_of(self._body.heading)[0], 0.0)
            place = self.position + ahead * _IN_FRONT_METRES * self._body.build.scale[0]
        self._ask("put_down", place)

    def throw(self, target: Target, overarm: bool | None = None) -> None:
        """Throw what it holds through a place, at a stimulus, or to another agent's hands. Far throws go overarm."""
        manner = Manner.USUAL if overarm is None else Manner.OVERARM if overarm else Manner.UNDERARM
        self._ask("throw", target, manner=manner)

    def give(self, taker: Belief) -> None:
        """Go up to another agent and hold out what it holds, which that one takes if it sees the offer."""
        self._ask("give", taker)

    def point(self, target: Target) -> None:
        self._ask("point", target)

    def wave(self, target: Target | None = None) -> None:
        self._ask("wave", target)

    def kick(self, ball: Belief, target: Target, left_foot: bool = False) -> None:
        """Run up to it, and kick it through a place or at a stimulus. It must have Take Over on."""
        self._ask("kick", ball, facing=_place_of(target)[None], manner=Manner.LEFT_FOOT if left_foot else Manner.USUAL)

    def dive(self, target: Target) -> None:
        """Dive for a place in any direction, land and get up. It does nothing while it is down."""
        if self._body.is_free_for(Movement.THROW)[0]:
            self._ask("dive", target)

    def catch(self) -> None:
        """From now on, go for whatever it attends to that flies within its range."""
        self.stop()
        self._catching = True

    def stop(self) -> None:
        self._catching = False
        self._body.ask(self._body.task != NO_TASK, Stop())

    def watch(self, thing: Belief | None) -> None:
        """Attend to this above all else; with None, to whatever deserves it."""
        self._attending = NO_STIMULUS if thing is None else _stimulus_of(thing)

    def look_at(self, target: Target | None) -> None:
        """Keep its eyes there; with None, let them go."""
        self._looking = _place_or_nowhere(target)

    def ignore(self, thing: Belief, ignored: bool = True) -> None:
        self._body.ask(self._body.everyone, Ignore(_stimulus_of(thing), bool(ignored)))

    def _ask(self, skill: str, target: Target | None, run: bool = False, **details: Any) -> None:
        """A new task ends any readiness to catch."""
        wanted = OFFERS[skill].target
        if wanted in ("object", "agent") or isinstance(target, Belief):
            details["stimulus"] = _stimulus_of(target)
        if isinstance(target, Belief):
            details |= {"half_size": target._half_size[None], "is_person": target.is_agent}
        if target is not None or wanted == "any":
            details["place"] = _place_of(target)[None]
        self._catching, speed = False, _RUNNING_SPEED if run else float(self._group.walk.walk_speed[self._row])
        self._body.ask(self._body.everyone, Task(skill, speed=speed, **details))

    def _learn(self, now: float, things: Things, held: int) -> None:
        briefing, row = self._group.briefing, self._row

        def belief(stimulus: int) -> Belief:
            pair = row, stimulus
            return Belief(
                str(briefing.names[stimulus]),
                str(briefing.groups[stimulus]),
                things.position[pair].copy(),
                things.velocity[pair] * things.moving[pair],
                float(things.half_size[pair].max()),
                bool(things.moving[pair]),
                bool(things.in_sight[pair]),
                bool(briefing.is_agent[stimulus]),
                bool(briefing.loose[stimulus]),
                stimulus,
                things.half_size[pair].copy(),
            )

        self.time, self.holding = now, belief(held) if held >= 0 else None
        (known,) = things.known[row].nonzero()
        self.beliefs = list(map(belief, known[length(things.position[row, known] - self.position).argsort()].tolist()))


def _stimulus_of(thing: object) -> int:
    if not isinstance(thing, Belief):
        raise AvaError(f"{thing!r} is not a belief. Pass one of agent.beliefs.")
    return thing._stimulus


def _place_or_nowhere(target: Target | None) -> Floats:
    return _NOWHERE if target is None else _place_of(target)


def _place_of(target: Target | None) -> Floats:
    if isinstance(target, Belief):
        return target.position
    try:
        place = np.array(target, float)
    except (TypeError, ValueError) as error:
        raise AvaError(f"{target!r} is not a place. Pass x, y and z in metres, or one of agent.beliefs.") from error
    if place.shape != (3,) or not np.isfinite(place).all():
        raise AvaError(f"{target!r} is not a place. Pass x, y and z in metres, or one of agent.beliefs.")
    return place
