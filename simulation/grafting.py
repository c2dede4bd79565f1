"""Gives each world of a batch the state that an agent has come to in a scene, so that its past is not played again.

Whatever the scene has changed since its first ticks is copied. The rest, such as row numbers, stays the batch's own.
"""

from copy import copy, deepcopy
from dataclasses import replace
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from ..basics.arrays import Ints, are_identical, select
from ..basics.clock import TICKS_PER_DECISION
from ..basics.copying import attributes, is_its_attributes, set_attributes
from ..behaviours.policy import Group
from ..perception.senses.percepts import DelayLine, Percepts
from ..perception.senses.truth import Touches
from .director import Director
from .physics.state import Mode
from .scene.source import SceneSample, SceneSource
from .scene_setup import SceneSetup
from .simulation import Simulation
from .wayfinding import Wayfinding

# What is given, or is about other agents. A copy has no beats, and finds what is in its way afresh.
_LEFT_OUT = (SceneSetup, SceneSample, Director, Wayfinding)
# By then, all that is made at its first use has been.
MODEL_TICKS = 2 * TICKS_PER_DECISION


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


def model_of(setup: SceneSetup, source: SceneSource) -> Simulation:
    """A simulation that has just come to have all its parts."""
    simulation = Simulation(setup, source)
    for _ in range(MODEL_TICKS):
        simulation.step()
    return simulation


def graft(batch: Simulation, wider: Simulation, first: Simulation, now: Simulation, originals: Ints) -> None:
    """Changes `batch`, each of whose worlds is a copy of one of the `originals`, which must be alike in behaviour.

    All but `now` are from `model_of`. The batch is spoilt if UnalikeError is raised.
    """
    grafting = _Graft(originals)
    grafting.spare(batch.sample.base, batch.sample.surfaces, batch.setup.body)
    grafting.of(_Parts(batch, wider, first, now), np.arange(now.setup.shape[0]))
    if batch.world.props:
        state = batch.world.props.state
        is_own = state.holder == originals[state.world]
        if (~is_own & (state.mode == Mode.HELD)).any():
            raise UnalikeError
        state.holder[:], state.with_holder[:] = np.where(is_own, state.world, -1), state.with_holder & is_own
    batch.take_up_game()


class _Graft:
    def __init__(self, originals: Ints) -> None:
        self._originals, self._worlds = originals, len(originals)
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
        elif is_its_attributes(now):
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
            values = attributes(parts.now.changed(self._events))
        else:
            held = parts.each(attributes)
            values = {name: self.of(held.each(lambda one, at=name: one.get(at)), agents) for name in held.now}
        set_attributes(made, values)
        return made

    def _sequence(self, parts: _Parts, agents: Ints) -> Any:
        batch, wider, first, now = parts
        if own := [at for at, one in enumerate(now) if self._originals[0] in _agents_of(one)]:
            items = [self.of(_Parts(batch[0], wider[0], first[own[0]], now[own[0]]), _agents_of(now[own[0]]))]
        elif batch is not None and (len(batch), len(wider), len(now)) == (self._worlds, self._worlds + 1, len(agents)):
            items = [deepcopy(now[row]) for row in np.searchsorted(agents, self._originals)]
        elif batch is None or len(batch) == len(wider) == len(first) == len(now):
            items = [self.of(parts.each(lambda one, at=at: one[at]), agents) for at in range(len(now))]
        elif len(batch) == len(first) != len(now):
            items = [self.of(_Parts(None, None, None, one), agents) for one in now]
        else:
            raise UnalikeError
        return type(now)(*items) if hasattr(now, "_fields") else type(now)(items)

    def _array(self, parts: _Parts, agents: Ints) -> Any:
        batch, wider, first, now = parts
        if first is not None and are_identical(first, now):
            return batch
        if not now.ndim or (batch is not None and batch.shape == wider.shape == now.shape):
            return now.copy()
        axis, each = 0, 1
        if batch is not None and batch.ndim == wider.ndim == now.ndim and batch.shape != wider.shape:
            axis = int(np.argmax(np.not_equal(batch.shape, wider.shape)))
            each = wider.shape[axis] - batch.shape[axis]
        if now.shape[axis] == each * len(agents):
            rows = np.searchsorted(agents, self._originals)
            return now.take((each * rows[:, None] + np.arange(each)).ravel(), axis)
        if now.shape[axis] != each:
            raise UnalikeError
        return np.concatenate([now] * self._worlds, axis)

    def _events(self, events: Any) -> Any:
        """Of a table with a column `agent`: for each world, the rows of its original."""
        world, own = np.nonzero(events.agent == self._originals[:, None])
        return replace(select(events, own), agent=world)


def _agents_of(part: Any) -> Any:
    """Of a batch of bodies, or of a policy with its group. Anything else has none."""
    if isinstance(part, tuple) and any(isinstance(one, Group) for one in part):
        return part[0]
    return part.rows if hasattr(part, "controller") else ()
