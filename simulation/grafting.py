"""Gives each world of a batch the state that one agent has come to in a scene, so that its past is not played again.

Whatever the scene has changed since its first ticks is copied. The rest, such as row numbers, stays the batch's own.
"""

from copy import copy, deepcopy
from dataclasses import replace
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from ..basics.arrays import Ints, select
from ..behaviours.policy import Group
from ..perception.senses.percepts import DelayLine, Percepts
from ..perception.senses.truth import Touches
from .director import Director
from .physics.state import Mode
from .scene.source import SceneSample
from .scene_setup import SceneSetup
from .simulation import Simulation
from .wayfinding import Wayfinding

# What is given, or is about other agents. A copy has no beats, and finds what is in its way afresh.
_LEFT_OUT = (SceneSetup, SceneSample, Director, Wayfinding)


class UnalikeError(Exception):
    """A state cannot be told apart into a share for each world or agent."""


class _Parts(NamedTuple):
    """The same part of four simulations, or None. All but `now` are equally few ticks old."""

    batch: Any
    wider: Any  # It has one world more, which tells the axis that counts them.
    first: Any  # The scene's.
    now: Any

    def each(self, get: Any) -> "_Parts":
        return _Parts(*(None if one is None else get(one) for one in self))


def graft(batch: Simulation, wider: Simulation, first: Simulation, now: Simulation, agent: int) -> None:
    """Changes `batch`, whose worlds are copies of that agent. It is spoilt if UnalikeError is raised."""
    grafting = _Graft(agent, batch.setup.shape[0])
    grafting.spare(batch.sample.base, batch.sample.surfaces, batch.setup.body)
    grafting.of(_Parts(batch, wider, first, now), np.arange(now.setup.shape[0]))
    if batch.world.props:
        state = batch.world.props.state
        is_own = state.holder == agent
        if (~is_own & (state.mode == Mode.HELD)).any():
            raise UnalikeError
        state.holder[:], state.with_holder[:] = np.where(is_own, state.world, -1), state.with_holder & is_own


class _Graft:
    def __init__(self, agent: int, worlds: int) -> None:
        self._agent, self._worlds = agent, worlds
        # By the identities of a part of the batch and of the scene. It keeps the first alive, so none is used again.
        self._made: dict[tuple[int, int], tuple[Any, Any]] = {}
        self._filled: set[int] = set()

    def spare(self, *shared: Any) -> None:
        """These are not the batch's alone, and must stay as they are."""
        self._filled.update(map(id, shared))

    def of(self, parts: _Parts, agents: Ints) -> Any:
        """What the batch is to have. The scene's part has a row for each of `agents`."""
        batch, wider, first, now = parts
        if batch is now:
            return batch
        if isinstance(now, Percepts | Touches):
            return self._events(now)
        if callable(now) or isinstance(now, _LEFT_OUT) or type(batch) is not type(first):
            return batch
        if now is None or isinstance(now, Enum | int | float | str | slice | np.generic):
            return batch if type(now) is type(first) and now == first else now
        if (key := (id(batch), id(now))) in self._made:
            return self._made[key][1]
        if not type(now) is type(batch) is type(wider):
            parts = _Parts(None, None, None, now)
        if isinstance(now, np.ndarray):
            made = self._array(parts, agents)
        elif isinstance(now, list | tuple):
            made = self._sequence(parts, agents)
        elif isinstance(now, dict):
            # A key that the batch lacks is another agent's.
            made = {} if parts.batch is None else copy(parts.batch)
            made.update({name: self.of(parts.each(lambda one, at=name: one.get(at)), agents) for name in made})
        elif hasattr(now, "__dict__") and not hasattr(now, "__deepcopy__"):
            return self._object(parts, agents, key)
        else:
            made = deepcopy(now)
        self._made[key] = batch, made
        return made

    def _object(self, parts: _Parts, agents: Ints, key: tuple[int, int]) -> Any:
        # It is filled in place, since others refer to it. What was one thing at first may be two by now.
        made = parts.batch
        if made is None or id(made) in self._filled:
            made = copy(parts.now if made is None else made)
        self._made[key] = parts.batch, made
        self._filled.add(id(made))
        if isinstance(parts.now, DelayLine):
            vars(made).update(vars(parts.now.changed(self._events)))
            return made
        for name in vars(parts.now):
            vars(made)[name] = self.of(parts.each(lambda one, at=name: vars(one).get(at)), agents)
        return made

    def _sequence(self, parts: _Parts, agents: Ints) -> Any:
        batch, wider, first, now = parts
        if own := [at for at, one in enumerate(now) if self._agent in _agents_of(one)]:
            items = [self.of(_Parts(batch[0], wider[0], first[own[0]], now[own[0]]), _agents_of(now[own[0]]))]
        elif batch is not None and (len(batch), len(wider), len(now)) == (self._worlds, self._worlds + 1, len(agents)):
            items = [deepcopy(now[np.searchsorted(agents, self._agent)]) for _ in batch]
        elif batch is None or len(batch) == len(wider) == len(first) == len(now):
            items = [self.of(parts.each(lambda one, at=at: one[at]), agents) for at in range(len(now))]
        elif len(batch) == len(first) != len(now):
            items = [self.of(_Parts(None, None, None, one), agents) for one in now]
        else:
            raise UnalikeError
        return type(now)(*items) if hasattr(now, "_fields") else type(now)(items)

    def _array(self, parts: _Parts, agents: Ints) -> Any:
        batch, wider, first, now = parts
        if first is not None and np.array_equal(first, now, equal_nan=now.dtype.kind == first.dtype.kind == "f"):
            return batch
        if not now.ndim or (batch is not None and batch.shape == wider.shape == now.shape):
            return now.copy()
        axis, each = 0, 1
        if batch is not None and batch.ndim == wider.ndim == now.ndim and batch.shape != wider.shape:
            axis = int(np.argmax(np.not_equal(batch.shape, wider.shape)))
            each = wider.shape[axis] - batch.shape[axis]
        if now.shape[axis] == each * len(agents):
            now = np.split(now, len(agents), axis)[np.searchsorted(agents, self._agent)]
        if now.shape[axis] != each:
            raise UnalikeError
        return np.concatenate([now] * self._worlds, axis)

    def _events(self, events: Any) -> Any:
        """Of a table with a column `agent`: the agent's own rows, for each world."""
        own = np.flatnonzero(events.agent == self._agent)
        return replace(select(events, np.tile(own, self._worlds)), agent=np.arange(self._worlds).repeat(len(own)))


def _agents_of(part: Any) -> Any:
    """Of a batch of bodies, or of a policy with its group. Anything else has none."""
    if isinstance(part, tuple) and any(isinstance(one, Group) for one in part):
        return part[0]
    return part.rows if hasattr(part, "controller") else ()
