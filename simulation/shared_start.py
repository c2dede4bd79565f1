"""Plays once the start that all worlds of a batch share, and branches the batch from there.

Two alike worlds are played. What they hold alike is repeated for every world, and a whole number in which they differ
is an index, which goes on by that step. Batches of two and three, a few ticks old, tell which axis counts the worlds.
"""

from collections.abc import Callable
from copy import copy, deepcopy
from enum import Enum
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from ..basics.clock import TICKS_PER_SECOND
from ..basics.copying import attributes, is_its_attributes, set_attributes
from ..basics.progress import Work
from .grafting import MODEL_TICKS, UnalikeError, graft, model_of
from .scene.source import SceneSource
from .scene_setup import SceneSetup
from .simulation import Simulation

_PLAYED = 2
# Rounding differs from row to row, and grows. So this often, the second world is made a copy of the first again.
_TICKS_PER_CHECKPOINT = TICKS_PER_SECOND
_ROUNDING = 1e-6


class SharedStart:
    def __init__(self, alike: Callable[[int], tuple[SceneSetup, SceneSource]]) -> None:
        """`alike` gives an `apart` batch of so many worlds that are all the same."""
        self._alike = alike
        self._checkpoint: tuple[Simulation, SceneSource] | None = None
        self._models: tuple[Simulation, ...] = ()

    def play(self, until: float, scene: Simulation | None = None, agent: int = 0) -> Work[None]:
        """Up to a time before which no world of a branch differs.

        If the worlds are copies of an `agent` of a `scene` that has come part of the way, they go on from there.
        """
        (setup, source), last = self._alike(_PLAYED), int(until * TICKS_PER_SECOND)
        if last <= MODEL_TICKS or setup.runs_scripts:
            return
        self._models = model_of(setup, source), model_of(*self._alike(_PLAYED + 1))
        simulation = self._models[0].copy(setup, source)
        if scene and MODEL_TICKS < scene.tick < last:
            simulation = self._taken_from(scene, agent, source) or simulation
        while simulation.tick < last:
            simulation.step()
            if (last - simulation.tick) % _TICKS_PER_CHECKPOINT == 0:
                try:
                    checkpoint = self._widened(simulation, source, setup, source)
                except UnalikeError:
                    # Branches then start from the checkpoint before, which only takes longer.
                    continue
                self._checkpoint, simulation = (checkpoint, source), checkpoint.copy(setup, source)
            yield simulation.tick / last

    def branch(self, setup: SceneSetup, source: SceneSource) -> Simulation:
        """Of a batch whose worlds differ only in their game, and only from that time on."""
        if self._checkpoint is None:
            return Simulation(setup, source)
        simulation = self._widened(*self._checkpoint, setup, source)
        simulation.take_up_game()
        return simulation

    def _taken_from(self, scene: Simulation, agent: int, source: SceneSource) -> Simulation | None:
        """None if its state cannot be, and the start must be played from the first tick, which only takes longer."""
        first, batch = model_of(scene.setup, scene.source), self._models[0].copy(source=source)
        try:
            graft(batch, self._models[1], first, scene, np.full(_PLAYED, agent))
        except UnalikeError:
            return None
        return batch

    def _widened(
        self, narrow: Simulation, its_source: SceneSource, setup: SceneSetup, source: SceneSource
    ) -> Simulation:
        old, new = narrow.sample, source(narrow.time)
        given = (narrow.setup, setup), (its_source, source), (old, new), (old.base, new.base), (old.surfaces,) * 2
        widening = _Widening(setup.shape[0], {id(before): after for before, after in given})
        wide: Simulation = widening.of(narrow, *self._models)
        return wide


class _Widening:
    """A deep copy with another number of worlds. `two` and `three` are the same part of each model, or None."""

    def __init__(self, worlds: int, made: dict[int, Any]) -> None:
        self._worlds, self._made = worlds, made

    def of(self, part: Any, two: Any, three: Any) -> Any:
        if id(part) in self._made:
            return self._made[id(part)]
        if not type(part) is type(two) is type(three):
            two = three = None
        if part is None or isinstance(part, Enum | bool | float | str | slice | np.generic | type | FunctionType):
            return part
        if isinstance(part, int):
            return part if two is None else part + (three - two) * (self._worlds - _PLAYED)
        if isinstance(part, MethodType):
            return MethodType(part.__func__, self.of(part.__self__, None, None))
        if isinstance(part, np.ndarray):
            made = self._array(part, two, three)
        elif isinstance(part, list | tuple):
            made = self._sequence(part, two, three)
        elif isinstance(part, dict):
            made = copy(part)
            made.update(self._values(part, two, three))
        elif not is_its_attributes(part):
            made = deepcopy(part)
        else:
            # It is noted first, since its parts may refer back to it.
            made = self._made[id(part)] = copy(part)
            set_attributes(made, self._values(*(one if one is None else attributes(one) for one in (part, two, three))))
        self._made[id(part)] = made
        return made

    def _values(self, part: Any, two: Any, three: Any) -> dict[Any, Any]:
        return {key: self.of(one, (two or {}).get(key), (three or {}).get(key)) for key, one in part.items()}

    def _sequence(self, part: Any, two: Any, three: Any) -> Any:
        if two is not None and (len(part), len(two), len(three)) == (_PLAYED, _PLAYED, _PLAYED + 1):
            items = [deepcopy(part[0]) for _ in range(self._worlds)]
        elif two is not None and len(part) == len(two) == len(three):
            items = list(map(self.of, part, two, three))
        else:
            items = [self.of(one, None, None) for one in part]
        return type(part)(*items) if hasattr(part, "_fields") else type(part)(items)

    def _array(self, part: Any, two: Any, three: Any) -> Any:
        axis = 0
        if two is not None and part.ndim == two.ndim == three.ndim:
            if part.shape == two.shape == three.shape:
                return part.copy()
            axis = int(np.argmax(np.not_equal(two.shape, three.shape)))
        if not part.ndim or part.shape[axis] < _PLAYED:
            return part.copy()
        if part.shape[axis] % _PLAYED:
            raise UnalikeError
        first, second = np.split(part, _PLAYED, axis)
        if part.dtype.kind == "i":
            steps = np.unique(second - first)
            if np.count_nonzero(steps) > 1 or (steps < 0).any():
                raise UnalikeError
            return np.concatenate([first + world * (second - first) for world in range(self._worlds)], axis)
        is_rounded = part.dtype.kind == "f" and np.allclose(first, second, _ROUNDING, _ROUNDING, equal_nan=True)
        if not (is_rounded or np.array_equal(first, second)):
            raise UnalikeError
        return np.concatenate([first] * self._worlds, axis)
