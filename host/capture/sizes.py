"""A body is fitted once for a whole take. This finds the size to fit it at, wherever the playhead stands."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from ..data.clock import SceneClock
from ..rig import names
from ..rig.own_animation import animated_paths
from ..rig.properties import keep_shape
from .switches import revealed
from .timeline import step_to
from .visibility import layer_with

# On how many frames, spread over the range, a size that may change is measured.
_MEASUREMENTS = 9


def measure_sizes(scene: Scene, agents: Sequence[Object]) -> None:
    """An agent whose scale changes gets its median size. The scene is left on the take's first frame."""
    clock, changing = SceneClock.of(scene), [may_change_size(agent) for agent in agents]
    keys = np.linspace(clock.key_of(scene.frame_end), clock.first_key, _MEASUREMENTS).round()
    measured = []
    with revealed(layer_with(scene, agents), agents):
        for key in keys.tolist() if any(changing) else [clock.first_key]:
            depsgraph, _ = step_to(scene, layer_with(scene, agents), key)
            measured.append([np.array(agent.evaluated_get(depsgraph).matrix_world)[:3, :3] for agent in agents])
    for agent, changes, shapes in zip(agents, changing, np.array(measured).swapaxes(0, 1), strict=True):
        # An object's own matrix is only up to date on the view layer that is on show.
        is_its_own = not changes and np.array_equal(shapes[-1], np.array(agent.matrix_world)[:3, :3])
        keep_shape(agent, None if is_its_own else _median(shapes) if changes else shapes[-1])


def may_change_size(obj: Any) -> bool:
    if not animated_paths(obj).isdisjoint(("scale", "delta_scale")):
        return True
    if any(not constraint.name.startswith(names.CONSTRAINTS) for constraint in obj.constraints):
        return True
    return obj.parent is not None and (obj.parent_type == "BONE" or may_change_size(obj.parent))


def _median(shapes: Floats) -> Floats:
    """Of the frames on which it has a size at all, since a character may pop in from nothing."""
    volumes = np.abs(np.linalg.det(shapes))
    order = np.argsort(volumes, kind="stable")
    sized = order[volumes[order] > 0] if volumes.any() else order
    return shapes[sized[len(sized) // 2]]
