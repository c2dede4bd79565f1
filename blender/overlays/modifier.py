"""The node groups that turn the present frame's shapes into triangles for the camera, and keep them out of renders.

The sums are those of `overlays.triangles`. Nothing of the extension is used, so a bake renders anywhere.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import NodeTree

from ...presentation.overlays.shapes import POINTS
from ...presentation.overlays.triangles import INK_STEP, MOST_LIFT, NUDGE, PINNED_DEPTH
from ..data.marks import IN_RENDERS
from ..data.node_maths import Graph, Wire
from .properties import GROUP
from .storage import ALWAYS, NEVER

# The input that keeps the geometry out of a viewport, where the extension draws the overlays itself.
HAS_VIEWPORT = f"{GROUP}.has_viewport"
# The numbers behind Blender's enumerations.
_ORTHOGRAPHIC = 1
_FIT_AUTO = 0
_FIT_HORIZONTAL = 1
_FIT_VERTICAL = 2
_SHUTTER_STARTS = 1
_SHUTTER_ENDS = 2


@dataclass(frozen=True)
class _Camera:
    """As `overlays.triangles.View`."""

    position: Wire
    rotation: Wire
    centre: Wire
    extent: Wire
    near: Wire
    orthographic: Wire


def attach(obj: Any, tree: Any, undriven: Collection[str] = ()) -> Any:
    """The drivers have no expression, so they need no scripts. In the tree they would have it rebuilt every frame."""
    modifier = obj.modifiers.new(tree.name, "NODES")
    modifier.node_group = tree
    for socket in tree.interface.items_tree:
        if socket.socket_type != "NodeSocketFloat" or socket.name in undriven:
            continue
        if hasattr(modifier, "properties"):
            curve = getattr(modifier.properties.inputs, socket.identifier).driver_add("value")
        else:
            curve = modifier.driver_add(f'["{socket.identifier}"]')
        curve.keyframe_points.clear()
        curve.driver.type = "SUM"
        variable = curve.driver.variables.new()
        variable.type = "CONTEXT_PROP"
        target = variable.targets[0]
        target.context_property, target.data_path = "ACTIVE_SCENE", socket.name
        target.use_fallback_value, target.fallback_value = True, socket.default_value
    return modifier


def build_switch(tree: Any) -> NodeTree:
    """Passes the geometry on only if the scene that is being rendered asks for it. Scenes may share one holder."""
    graph, geometry = _begin(tree)
    graph.node("NodeGroupOutput", graph.choose(graph.scene_value(f'["{IN_RENDERS}"]', 0), geometry, None, "GEOMETRY"))
    return tree


def build(tree: Any, steps: int) -> NodeTree:
    """The shapes' frames are counted in `steps` to each of the scene's."""
    graph, stored = _begin(tree)
    frame = graph.attribute("frame", "INT")
    shapes = graph.node(
        "GeometryNodeSeparateGeometry", stored, frame.equals(_frame(graph, steps)) + frame.equals(ALWAYS)
    )[0]
    templates = graph.node("GeometryNodeSeparateGeometry", stored, frame.equals(NEVER))[0]
    mesh = _copies(graph, shapes, templates)
    row = graph.attribute("shape", "INT")

    def of_shape(name: str, kind: str = "FLOAT_VECTOR") -> Wire:
        return graph.node("GeometryNodeSampleIndex", shapes, graph.attribute(name, kind), row, data_type=kind)[0]

    camera = _camera(graph)
    mesh = graph.node("GeometryNodeSetPosition", mesh, named={"Position": _place(graph, camera, of_shape)})[0]
    mesh = graph.node("GeometryNodeSetMaterialIndex", mesh, None, of_shape("ink", "INT"))[0]
    if hasattr(bpy.types, "GeometryNodeSetMeshNormal"):
        # Workbench lights everything, so a line keeps one colour only if all of it seems to face the camera.
        facing = graph.node("FunctionNodeRotateVector", (0, 0, 1), camera.rotation)[0]
        mesh = graph.node("GeometryNodeSetMeshNormal", mesh, facing, mode="FREE")[0]
    drawn = graph.scene_value(HAS_VIEWPORT, 0) * (1 - graph.scene_value(f"{GROUP}.as_rendered", 0))
    graph.node("NodeGroupOutput", graph.choose(drawn * graph.node("GeometryNodeIsViewport")[0], None, mesh, "GEOMETRY"))
    return tree


def _begin(tree: Any) -> tuple[Graph, Wire]:
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    graph = Graph(tree)
    return graph, graph.node("NodeGroupInput")[0]


def _frame(graph: Graph, steps: int) -> Wire:
    """The frame whose exposure the present moment belongs to, so that motion blur never mixes two."""
    shutter = graph.scene_value("render.motion_blur_position", 0)
    margin = shutter.equals(_SHUTTER_ENDS) * 0.49 - shutter.equals(_SHUTTER_STARTS) * 0.49 + 0.5
    return graph.math("FLOOR", graph.node("GeometryNodeInputSceneTime")[1] * steps + margin)


def _copies(graph: Graph, shapes: Wire, templates: Wire) -> Wire:
    """One copy of its template for each shape, whose row it carries as the attribute `shape`."""
    number = graph.attribute("template", "INT")
    library = graph.node("GeometryNodeSplitToInstances", templates, None, number, domain="FACE")[0]
    row = graph.node("GeometryNodeInputIndex")[0]
    rows = graph.node("GeometryNodeStoreNamedAttribute", shapes, None, "shape", row, data_type="INT")[0]
    copies = graph.node("GeometryNodeInstanceOnPoints", rows, None, library, True, number)[0]
    return graph.node("GeometryNodeRealizeInstances", copies)[0]


def _camera(graph: Graph) -> _Camera:
    def lens(name: str, fallback: float) -> Wire:
        return graph.scene_value(f"camera.data.{name}", fallback)

    def side(axis: str) -> Wire:
        return graph.scene_value(f"render.resolution_{axis}", 1) * graph.scene_value(f"render.pixel_aspect_{axis}", 1)

    active = graph.node("GeometryNodeInputActiveCamera")[0]
    placed = graph.node("GeometryNodeObjectInfo", active, transform_space="RELATIVE")
    position, rotation = (next(w for w in placed if w.socket.name == name) for name in ("Location", "Rotation"))
    orthographic, fit, aspect = lens("type", 0).equals(_ORTHOGRAPHIC), lens("sensor_fit", 0), side("x") / side("y")
    sensor = graph.choose(fit.equals(_FIT_VERTICAL), lens("sensor_height", 24), lens("sensor_width", 36))
    span = graph.choose(orthographic, lens("ortho_scale", 6), sensor / lens("lens", 50))
    spans_width = fit.equals(_FIT_HORIZONTAL) + fit.equals(_FIT_AUTO) * graph.math("GREATER_THAN", aspect, 1)
    width = graph.choose(spans_width, span, span * aspect)
    centre = graph.vector(lens("shift_x", 0), lens("shift_y", 0)) * span
    return _Camera(
        position, rotation, centre, graph.vector(width, width / aspect), lens("clip_start", 0.1), orthographic
    )


def _place(graph: Graph, camera: _Camera, of_shape: Any) -> Wire:
    back = graph.node("FunctionNodeInvertRotation", camera.rotation)[0]

    def seen(vector: Wire) -> Wire:
        return graph.node("FunctionNodeRotateVector", vector, back)[0]

    def zoom_at(depth: Wire) -> Wire:
        return graph.choose(camera.orthographic, 1.0, depth)

    origin, first, second = of_shape("position"), seen(of_shape("first_axis")), seen(of_shape("second_axis"))
    pinned_depth = camera.near * PINNED_DEPTH
    corner = (camera.centre + origin * camera.extent * 0.5) * zoom_at(pinned_depth) - graph.vector(0, 0, pinned_depth)
    origin = graph.choose(of_shape("pinned", "BOOLEAN"), corner, seen(origin - camera.position), "VECTOR")
    local, along = graph.attribute("local").parts(), graph.attribute("tangent").parts()
    place = origin + first * local[0] + second * local[1]
    tangent = first * along[0] + second * along[1]
    depth = 0 - place.parts()[2]
    zoom = zoom_at(depth)
    on_screen = graph.choose(camera.orthographic, tangent, tangent * depth + place * tangent.parts()[2], "VECTOR")
    x, y, _ = on_screen.parts()
    angle = graph.math("ARCTAN2", y, x + NUDGE)
    point = graph.math("MINIMUM", *camera.extent.parts()[:2]) / POINTS * zoom
    length, width, _ = (of_shape("size") * point + of_shape("world_size")).parts()
    move = graph.attribute("by_length") * length + graph.attribute("by_width") * width
    move = graph.node("ShaderNodeVectorRotate", move, None, angle, rotation_type="Z_AXIS")[0]
    place = place + move + of_shape("offset") * point

    lift = graph.math("MINIMUM", of_shape("lift", "FLOAT") / graph.math("ABSOLUTE", depth), MOST_LIFT)
    kept = 1 - (lift + of_shape("ink", "INT") * INK_STEP)
    sideways = zoom_at(kept)
    place = place * graph.vector(sideways, sideways, kept)
    return graph.node("FunctionNodeRotateVector", place, camera.rotation)[0] + camera.position
