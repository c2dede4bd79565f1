"""Goals in a scene: adding one, measuring it, and which keeper has which."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...basics.arrays import Floats, concatenate
from ...basics.errors import AvaError
from ...basics.geometry import UP, frame_from, heading_of, length, unit
from ...files import formats
from ...football.goal_frame import GOAL_HEIGHT, HUMAN_SIZES, NET_GIVE, POST_RADIUS, GoalFrames
from ...motion.body.skeleton import FEET, THIGHS, Joint
from .. import rig
from ..capture.switches import revealed
from ..data import edits
from ..data.creation import add_object, delete, sign
from ..data.members import agents_in, is_agent, traits_of_agent
from ..data.numbers import are_numbers
from ..data.units import metres_per_unit
from ..data.visibility import layer_with
from .meshes import MARKS, SLACK, goal_mesh, net_mesh
from .objects import is_only_for, move_by, placement
from .properties import goals_in

_NET = "ava_net"
_TAUT = 0.03  # The give of a net that cannot show any.
_MOST_TILT = math.radians(3)
# A keeper stands this far in front of a goal that is added for it, in metres.
_OFF_THE_LINE = 0.35
# Of the goal. One who holds his place may have been stood so far off.
_HELD_PLACE_WIDTHS = 15


def add_goal(scene: Scene, location: Sequence[float] = (0, 0, 0), turn: float = 0.0, scale: float = 1.0) -> Object:
    """A regulation goal with the middle of its line at `location`. It faces -Y when `turn`, in radians, is 0."""
    if not (are_numbers(location, 3) and are_numbers((turn, scale), 2) and scale > 0):
        raise AvaError("A goal needs a location of three finite numbers, a finite turn, and a scale above 0.")
    units = 1 / metres_per_unit(scene)
    goal: Any = add_object(scene, "Goal", goal_mesh(units), location)
    goal.rotation_euler.z, goal.scale = turn, (scale, scale, scale)
    goal.ava_goal.format, goal.ava_goal.is_goal = formats.FORMATS["blend"], True
    net = add_object(scene, "Net", net_mesh(units))
    net.parent, net.hide_select, net[_NET] = goal, True, True
    return goal


def is_net(obj: Object) -> bool:
    return bool(obj.get(_NET))


def net_of(goal: Any) -> Any:
    """Its net, if that can bulge."""
    nets = (child for child in goal.children if child.get(_NET) and child.type == "MESH")
    return next((net for net in nets if SLACK in net.data.attributes), None)


def measure_goals(scene: Scene, goals: Sequence[Any]) -> GoalFrames:
    return concatenate([GoalFrames.regulation(0), *(_measure(scene, goal) for goal in goals)])


def _measure(scene: Scene, goal: Any) -> GoalFrames:
    formats.check("blend", goal.ava_goal.format, goal.name)
    vertices = goal.data.vertices[: len(MARKS)] if goal.type == "MESH" else []
    if len(vertices) < len(MARKS):
        raise AvaError(f"The mesh of the goal '{goal.name}' has been emptied. Delete it and use Add Goal.")
    marks = np.array([placement(goal) @ vertex.co for vertex in vertices]) * metres_per_unit(scene)
    across, up, back = marks[1:] - marks[0]
    if min(length(across), length(up), length(back)) < 1e-3:
        raise AvaError(f"The goal '{goal.name}' has no size. Clear its scale, or replace it with Add Goal.")
    if unit(up)[2] < math.cos(_MOST_TILT):
        raise AvaError(f"The goal '{goal.name}' does not stand upright. Turn it only about Z.")
    facing = frame_from(-back * [1, 1, 0], UP)
    scale, give = length(up) / GOAL_HEIGHT, NET_GIVE if net_of(goal) else _TAUT
    sizes = 2 * length(across), length(up), length(back), POST_RADIUS * scale, give * scale
    return GoalFrames(marks[:1], facing[None], *np.array(sizes)[:, None])


def keepers_among(agents: Sequence[Any]) -> list[Any]:
    return [agent for agent in agents if traits_of_agent(agent).keeps_goal]


def nearest_goal(frames: GoalFrames, point: Floats) -> int:
    """Its row, or -1 if there is none."""
    return int(length(frames.centre - point).argmin()) if len(frames.centre) else -1


def goal_kept_by(scene: Scene, frames: GoalFrames, keeper: Any) -> int:
    """The row of the nearest goal, or -1 if even that is far off."""
    # A rig's origin may be anywhere, so go by its bones.
    heads = [bone.head_local for bone in keeper.data.bones] if keeper.type == "ARMATURE" else [(0, 0, 0)]
    place = (np.array(placement(keeper)) @ [*np.median(heads, axis=0), 1])[:3] * metres_per_unit(scene)
    row = nearest_goal(frames, place)
    widths = _HELD_PLACE_WIDTHS if is_agent(keeper) and keeper.ava.holds_place else 2
    return row if row >= 0 and length(frames.centre[row] - place) < widths * frames.width[row] else -1


def keepers_without_goal(scene: Scene) -> list[Any]:
    frames = measure_goals(scene, goals_in(scene))
    return [keeper for keeper in keepers_among(agents_in(scene)) if goal_kept_by(scene, frames, keeper) < 0]


def ensure_goal(scene: Scene, keeper: Object) -> Object:
    """The goal of a keeper whose rig is set up: a free one nearby, or else a new one behind it."""
    goals = goals_in(scene)
    frames = measure_goals(scene, goals)
    row = goal_kept_by(scene, frames, keeper)
    taken = {goal_kept_by(scene, frames, other) for other in keepers_among(agents_in(scene)) if other != keeper}
    ground, forward, size = _stance(scene, keeper)
    if row >= 0 and length(frames.centre[row] - ground) < frames.width[row] * (0.5 if row in taken else 1.5):
        return goals[row]
    scale = 1.0 if HUMAN_SIZES[0] < size < HUMAN_SIZES[1] else size
    location = (ground - _OFF_THE_LINE * scale * forward) / metres_per_unit(scene)
    goal: Any = add_goal(scene, location.tolist(), math.atan2(forward[0], -forward[1]), scale)
    goal.ava_goal.added_for = keeper
    sign(goal)
    return goal


def remove_goal_of(scene: Scene, keeper: Object) -> None:
    """Remove the goal that was added for `keeper`, and leave what the user has parented to it."""
    added = [goal for goal in goals_in(scene) if goal.ava_goal.added_for == keeper]
    # A copy comes after its original.
    for goal in [goal for goal in added if is_only_for(goal, keeper)][:1]:
        added.remove(goal)
        for child in goal.children:
            child.matrix_basis, child.parent = placement(child).copy(), None
            if is_net(child):
                delete([child])
        delete([goal])
    for goal in added:
        goal.ava_goal.added_for = None


def stand_at(scene: Scene, agent: Any, ground: Floats, forward: Floats) -> None:
    """Move and turn an agent's object, so that it stands on that point, in metres, and faces that way."""
    now, facing, _ = _stance(scene, agent)
    scale, turn = metres_per_unit(scene), Matrix.Rotation(float(heading_of(forward) - heading_of(facing)), 4, "Z")
    move_by(agent, Matrix.Translation((ground / scale).tolist()) @ turn @ Matrix.Translation((-now / scale).tolist()))


def _stance(scene: Scene, keeper: Object) -> tuple[Floats, Floats, float]:
    """The ground under the keeper, the level way that it faces, and its size."""
    layer: Any = layer_with(scene, [keeper])
    with edits.ignored(), revealed(layer, [keeper]):
        layer.update()
        rigs = rig.RigBatch(scene, [keeper])
        with rigs.suspended():
            layer.update()
            pose = rigs.read(layer.depsgraph)
    ground = pose.position[0, THIGHS].mean(axis=0)
    ground[2] = (pose.position[0, FEET, 2] - rigs.body.rest[0, FEET, 2]).min()
    return ground, unit(pose.rotation[0, Joint.HIPS, :, 1] * [1, 1, 0]), float(rigs.body.size[0])
