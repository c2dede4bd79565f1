"""A body is fitted once for a whole take. This finds the size to fit it at, wherever the playhead stands."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from ..data.clock import SceneClock
from ..data.visibility import layer_with
from ..rig.armature import names
from ..rig.armature.bones import read_all
from ..rig.armature.own_animation import animated_paths, own_curves
from ..rig.fitting.fit import growth_of
from ..rig.fitting.properties import detect, keep_growth, keep_shape
from .switches import revealed
from .timeline import step_to

# On how many frames, spread over the range, a size that may change is measured.
_MEASUREMENTS = 9
_SAME_SCALE = 0.005


def measure_sizes(scene: Scene, agents: Sequence[Object]) -> None:
    """An agent whose scale changes gets its median size. The scene is left on the take's first frame."""
    clock, changing = SceneClock.of(scene), [may_change_size(agent) for agent in agents]
    keys = np.linspace(clock.key_of(scene.frame_end), clock.first_key, _MEASUREMENTS).round()
    measured, growths, maps = [], [], [detect(agent) for agent in agents]
    with revealed(layer_with(scene, agents), agents):
        for key in keys.tolist() if any(changing) else [clock.first_key]:
            depsgraph, _ = step_to(scene, layer_with(scene, agents), key)
            evaluated = [agent.evaluated_get(depsgraph) for agent in agents]
            measured.append([np.array(one.matrix_world)[:3, :3] for one in evaluated])
            growths.append(list(map(growth_of, evaluated, maps)))
    for agent, sizes in zip(agents, np.array(growths).T, strict=True):
        keep_growth(agent, float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0)
    for agent, changes, shapes in zip(agents, changing, np.array(measured).swapaxes(0, 1), strict=True):
        # An object's own matrix is only up to date on the view layer that is on show.
        is_its_own = not changes and np.array_equal(shapes[-1], np.array(agent.matrix_world)[:3, :3])
        keep_shape(agent, None if is_its_own else _median(shapes) if changes else shapes[-1])


def may_change_size(obj: Any) -> bool:
    if not animated_paths(obj).isdisjoint(("scale", "delta_scale")) or _scales_a_root(obj):
        return True
    if any(not constraint.name.startswith(names.CONSTRAINTS) for constraint in obj.constraints):
        return True
    return obj.parent is not None and (obj.parent_type == "BONE" or may_change_size(obj.parent))


def _scales_a_root(obj: Any) -> bool:
    """Importers key every scale, so only keys that change it count."""
    roots = [bone for bone in obj.pose.bones if not (bone.parent and bone.parent.parent)] if obj.pose else []
    paths = {bone.path_from_id("scale") for bone in roots}
    curves = (curve for played in own_curves(obj) for curve in played if curve.data_path in paths)
    values = (read_all(curve.keyframe_points, "co", 2)[:, 1] for curve in curves)
    return any(len(some) and np.ptp(some) > _SAME_SCALE for some in values)


def _median(shapes: Floats) -> Floats:
    """Of the frames on which it has a size at all, since a character may pop in from nothing."""
    volumes = np.abs(np.linalg.det(shapes))
    order = np.argsort(volumes, kind="stable")
    sized = order[volumes[order] > 0] if volumes.any() else order
    return shapes[sized[len(sized) // 2]]
