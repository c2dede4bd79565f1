"""What carries each agent: its parent, or the target of a Child Of constraint. A path that it follows does not."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object

from ...basics.arrays import Floats

# A Child Of constraint carries from this influence on.
CARRYING = 0.5


class CarrierReader:
    """Read the frames in order. Where one carrier takes over from another, the matrix goes on without a jump."""

    def __init__(self, agents: Sequence[Object], metres_per_unit: float) -> None:
        self._agents, self._unit = agents, metres_per_unit
        self._rows = [row for row, agent in enumerate(agents) if _has_carrier(agent)]
        # By row: all its carriers when last read, which of them carried, and what joins that one to those before.
        self._last: dict[int, tuple[list[Floats], int, Floats]] = {}

    def read(self, depsgraph: Depsgraph) -> Floats | None:
        """(A, 4, 4) In metres, or None if nothing carries any agent."""
        if not self._rows:
            return None
        carried = np.tile(np.eye(4), (len(self._agents), 1, 1))
        for row in self._rows:
            matrices, active = _carriers(self._agents[row].evaluated_get(depsgraph))
            before, was_active, joint = self._last.get(row, (matrices, active, np.eye(4)))
            if active != was_active:
                joint = np.linalg.pinv(before[active]) @ before[was_active] @ joint
            self._last[row] = matrices, active, joint
            carried[row] = matrices[active] @ joint
        carried[:, :3, 3] *= self._unit
        return carried


def _has_carrier(obj: Any) -> bool:
    if any(one.type == "CHILD_OF" and one.target for one in obj.constraints):
        return True
    return _has_carrier(path) if (path := _path_of(obj)) else obj.parent is not None


def _path_of(obj: Any) -> Any:
    """The curve that it follows, if any. What carries the curve carries it too."""
    parent = obj.parent
    if parent:
        return parent if parent.type == "CURVE" and obj.parent_type == "OBJECT" and parent.data.use_path else None
    paths = (one.target for one in obj.constraints if one.type == "FOLLOW_PATH" and one.target and not one.mute)
    # A curve that hangs from its own follower is a dependency cycle.
    return next((path for path in paths if path.original not in obj.original.children_recursive), None)


def _carriers(obj: Any) -> tuple[list[Floats], int]:
    """The world matrices of all that may carry an evaluated object, and which of them does now."""
    holds = [one for one in obj.constraints if one.type == "CHILD_OF" and one.target]
    matrices = [_parent_matrix(obj), *(_world_matrix(one.target, one.subtarget) for one in holds)]
    working = [at for at, one in enumerate(holds, 1) if not one.mute and one.influence >= CARRYING]
    return matrices, max(working, default=0)


def _parent_matrix(obj: Any) -> Floats:
    if path := _path_of(obj):
        matrices, active = _carriers(path)
        return matrices[active]
    if not obj.parent:
        return np.eye(4)
    if obj.parent_type in ("VERTEX", "VERTEX_3"):
        return np.array(obj.matrix_world @ (obj.matrix_parent_inverse @ obj.matrix_basis).inverted_safe())
    return _world_matrix(obj.parent, obj.parent_bone if obj.parent_type == "BONE" else "")


def _world_matrix(obj: Any, bone: str) -> Floats:
    holder = obj.pose.bones.get(bone) if obj.pose else None
    return np.array(obj.matrix_world @ holder.matrix if holder else obj.matrix_world)
