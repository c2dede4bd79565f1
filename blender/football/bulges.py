"""A net's bulge: Geometry Nodes push it out round a ball's carrier, whose scale is 1 plus the stretch.

That needs no keys of its own, since the carrier's are baked with the flight.
"""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from ...football.goal_frame import GOAL_HEIGHT
from ...football.match import Match
from ...football.net import stretch_of
from ...football.pitch import Pitch
from ...simulation.take.take import Take
from ..data.node_maths import Graph
from ..data.units import metres_per_unit
from ..props import is_generated
from ..props.sharing import BARRED_VARIABLE, read_bar
from .goals import net_of
from .meshes import SLACK
from .objects import placement
from .properties import goals_in

_NAME = "AVA Bulge"
_HOLD = "AVA Barred"
# Shares are of the net's height.
_BULGE_RADIUS_SHARE = 0.55
# What a scale of 2 stands for.
_FULL_STRETCH_SHARE = 0.5


def lay_bulges(scene: Scene, carriers: Sequence[Object]) -> None:
    """Give each net a modifier for each carrier, and remove those whose carrier has gone."""
    for net in _nets_in(scene):
        for modifier in [one for one in _bulges_of(net) if _carrier_of(one) is None]:
            net.modifiers.remove(modifier)
    bpy.data.batch_remove([tree for tree in bpy.data.node_groups if tree.get(_NAME) and not tree.users])
    for net in _nets_in(scene):
        for carrier in (one for one in carriers if one not in map(_carrier_of, _bulges_of(net))):
            net.modifiers.new(_NAME, "NODES").node_group = _node_group(carrier, _height_of(net))


def carrier_scale(scene: Scene, take: Take, stimulus: int, time: float, centre: Floats) -> Floats:
    """(3,) Of the carrier of that ball, whose centre is there."""
    pitch, match, props = take.setup.pitch, take.simulation.world.game, take.simulation.world.props
    if not (isinstance(pitch, Pitch) and isinstance(match, Match) and props):
        return np.ones(3)
    row = props.row[0, stimulus]
    goal = next((goal for at, prop, goal in reversed(match.nets.changes) if prop == row and at <= time), -1)
    if goal < 0 or (net := net_of(goals_in(scene)[goal])) is None:
        return np.ones(3)
    stretch = stretch_of(pitch.goals, goal, centre[None], props.state.radius[row])[0] / metres_per_unit(scene)
    return 1 + np.linalg.solve(np.array(placement(net).to_3x3()), stretch) / (_FULL_STRETCH_SHARE * _height_of(net))


def bar_carriers(scene: Scene, own: set[Object]) -> list[Object]:
    """A scene may share a net without the ball, and must not show another scene's bulge in it."""
    followed = (_carrier_of(modifier) for net in _nets_in(scene) for modifier in _bulges_of(net))
    others = [one for one in followed if one not in own and is_generated(one) and not one.library]
    for carrier in others:
        _hold_scale_if_barred(carrier)
    return others


def _hold_scale_if_barred(carrier: Any) -> None:
    if _HOLD not in carrier.constraints:
        hold = carrier.constraints.new("LIMIT_SCALE")
        hold.name = _HOLD
        for limit in (f"{end}_{axis}" for end in ("min", "max") for axis in "xyz"):
            setattr(hold, f"use_{limit}", True)
            setattr(hold, limit, 1.0)
        driver = hold.driver_add("influence").driver
        read_bar(driver, carrier)
        driver.expression = BARRED_VARIABLE


def _nets_in(scene: Scene) -> list[Any]:
    return [net for net in map(net_of, goals_in(scene)) if net and not (net.library or net.override_library)]


def _height_of(net: Any) -> float:
    """In its own units. Its first vertex is at the top, whatever has been applied to it."""
    return float(abs(net.data.vertices[0].co.z)) or GOAL_HEIGHT


def _bulges_of(net: Any) -> list[Any]:
    return [one for one in net.modifiers if one.type == "NODES" and one.node_group and _NAME in one.node_group]


def _carrier_of(modifier: Any) -> Any:
    nodes = (node for node in modifier.node_group.nodes if node.type == "OBJECT_INFO")
    return next((node.inputs["Object"].default_value for node in nodes), None)


def _node_group(carrier: Object, height: float) -> Any:
    tree: Any = bpy.data.node_groups.new(_NAME, "GeometryNodeTree")
    tree[_NAME] = True
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    graph = Graph(tree)

    def of_carrier(name: str, space: str) -> Any:
        outputs = graph.node("GeometryNodeObjectInfo", carrier, transform_space=space)
        return next(wire for wire in outputs if wire.socket.identifier == name)

    stretch = graph.vector_math("SUBTRACT", of_carrier("Scale", "ORIGINAL"), (1, 1, 1)) * (_FULL_STRETCH_SHARE * height)
    place = graph.node("GeometryNodeInputPosition")[0]
    distance = graph.vector_math("DISTANCE", place, of_carrier("Location", "RELATIVE") - stretch)
    # A cone with a rounded tip, as a net under tension makes.
    nearness = graph.math("MAXIMUM", 1.1 - distance / (_BULGE_RADIUS_SHARE * height), 0.0)
    share = graph.math("MINIMUM", nearness * nearness, 1.0) * graph.attribute(SLACK, "FLOAT")
    moved = graph.node("GeometryNodeSetPosition", graph.node("NodeGroupInput")[0], named={"Offset": stretch * share})
    graph.node("NodeGroupOutput", moved[0])
    return tree
