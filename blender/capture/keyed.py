"""The settings that can be keyed, read on each frame where they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Floats
from ..data import stamps
from ..rig.armature.own_animation import animated_paths


class KeyedReader:
    def __init__(self, agents: Sequence[Any], stimuli: Sequence[Any]) -> None:
        rules = [f"ava.priorities[{place}].priority" for place in range(max(len(one.ava.priorities) for one in agents))]
        self._tables = [
            _Table(agents, ["ava.alertness", "ava.gestures"]),
            _Table(stimuli, ["ava_stimulus.priority"]),
            _Table(agents, rules),
        ]

    def read(self, depsgraph: Depsgraph) -> dict[str, Floats | None]:
        """Those fields of a `SceneSample`."""
        own, priority, rules = (table.read(depsgraph) for table in self._tables)
        return {
            "alertness": None if own is None else own[:, 0],
            "gestures": None if own is None else own[:, 1],
            "priority": None if priority is None else priority[:, 0],
            "rule_priority": rules,
        }


class _Table:
    def __init__(self, objects: Sequence[Any], paths: list[str]) -> None:
        self._shape = len(objects), len(paths)
        animated = [animated_paths(obj) if paths else set() for obj in objects]
        self._cells = [
            (row, column, obj, path)
            for row, obj in enumerate(objects)
            for column, path in enumerate(paths)
            if path in animated[row] and stamps.read(obj, path, 0) is not None
        ]

    def read(self, depsgraph: Depsgraph) -> Floats | None:
        """NaN for what is not keyed, and None if nothing is."""
        if not self._cells:
            return None
        values = np.full(self._shape, np.nan)
        for row, column, obj, path in self._cells:
            values[row, column] = obj.evaluated_get(depsgraph).path_resolve(path)
        return values
