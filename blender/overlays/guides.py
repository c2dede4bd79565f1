"""Draws routes, the goals of beats and the planned way in the viewport. No render has them, and no data is written."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import blf
import bpy
import gpu as _gpu
import numpy as np
from bpy.types import Depsgraph, Object, Scene
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader

from ...basics.arrays import Floats
from ...basics.geometry import UP, cross, length, transformed, unit
from ...simulation.direction.beats import KINDS
from ..capture.curves import is_curve, line_of
from ..data.members import agents_in, beats_of, stops_of
from ..data.properties import sentence
from ..data.units import metres_per_unit
from ..direction.markers import label_of
from ..direction.reading import aims_of, flaw_of
from ..direction.routes import stops_walked
from ..session.states import peek
from .properties import GROUP

# The stubs lack the shaders' arguments.
gpu: Any = _gpu

COLOURS = {"route": (0.1, 0.65, 1.0), "way": (0.2, 0.95, 0.35), "beat": (1.0, 0.6, 0.1)}
_UNSELECTED_OPACITY = 0.35
_LINE_PIXELS = 2.0
_TEXT_POINTS = 13
_TEXT_TINT_SHARE = 0.35
_TEXT_OFFSET_PIXELS = 14
_RING_METRES = 0.22
_ARROW_METRES = 0.16
_BETWEEN_ARROWS_METRES = 2.5
_MOST_ARROWS = 200
_CIRCLE = np.array([(np.cos(turn), np.sin(turn), 0.0) for turn in np.linspace(0, 2 * np.pi, 25)])
_DIAMOND = _CIRCLE[::6]

_handles: list[object] = []


@dataclass
class Guide:
    """In the scene's units."""

    kind: str  # One of `COLOURS`.
    is_selected: bool
    lines: list[Floats] = field(default_factory=list)  # Each (n, 3).
    labels: list[tuple[Floats, str]] = field(default_factory=list)


def guides_in(scene: Scene, depsgraph: Depsgraph) -> list[Guide]:
    """A route that several agents share is drawn once."""
    size, agents, selected = 1 / metres_per_unit(scene), agents_in(scene), set(bpy.context.selected_objects or ())
    # Selecting a stop, as for dragging it, shows whose it is.
    chosen = {agent for agent in agents if selected & {agent, *(stop.target for stop in stops_of(agent))}}
    routes: dict[object, Any] = {}
    for agent in sorted(filter(stops_of, agents), key=lambda one: one in chosen):
        routes[agent.ava_direction.loop, *(stop.target or tuple(stop.place) for stop in stops_of(agent))] = agent  # type: ignore[attr-defined]
    guides = [_route(scene, agent, agent in chosen, size, depsgraph) for agent in routes.values()]
    guides += [_beats(scene, agent, agent in chosen, size, depsgraph) for agent in agents if beats_of(agent)]
    guides += [Guide("way", agent in chosen, [way * size]) for agent, way in _ways(scene)]
    return [guide for guide in guides if guide.lines]


def _route(scene: Scene, agent: Any, is_selected: bool, size: float, depsgraph: Depsgraph) -> Guide:
    guide, walked, pieces = Guide("route", is_selected), stops_walked(scene, agent), []
    for number, stop in enumerate(stops_of(agent), 1):
        if stop in walked:
            place = _place_of(stop.target, depsgraph) if stop.target else np.array(stop.place)
            pieces.append(place + line_of(stop.target, depsgraph) if is_curve(stop.target) else place[None])
            guide.lines.append(pieces[-1][0] + _RING_METRES * size * _CIRCLE)
            guide.labels.append((pieces[-1][0], str(number)))
    if pieces:
        line = np.vstack([*pieces, pieces[0][: int(agent.ava_direction.loop)]])
        guide.lines += [line, *_arrows(line, size)]
    return guide


def _arrows(line: Floats, size: float) -> Floats:
    """(n, 3, 3) Chevrons that point along it."""
    steps = np.diff(line, axis=0)
    along = np.append(0.0, length(steps).cumsum())
    count = min(int(np.ceil(along[-1] / size / _BETWEEN_ARROWS_METRES)), _MOST_ARROWS)
    at = (np.arange(count) + 0.5) * along[-1] / max(count, 1)
    legs = np.searchsorted(along, at) - 1
    ahead = unit(steps[legs])
    tips = line[legs] + ahead * (at - along[legs])[:, None]
    back, aside = tips - ahead * _ARROW_METRES * size, cross(ahead, UP) * _ARROW_METRES * size / 2
    return np.stack([back + aside, tips, back - aside], axis=1)


def _beats(scene: Scene, agent: Any, is_selected: bool, size: float, depsgraph: Depsgraph) -> Guide:
    guide = Guide("beat", is_selected)
    for beat in sorted(beats_of(agent), key=lambda one: one.frame):
        if KINDS[beat.kind].activity and not flaw_of(scene, beat) and (aim := aims_of(scene, beat)[0]):
            place = _place_of(aim, depsgraph) if isinstance(aim, Object) else np.array(aim) * size
            guide.lines.append(place + _RING_METRES * size * _DIAMOND)
            guide.labels.append((place, f"{beat.frame}: {sentence(label_of(beat.kind, beat.target))}"))
    return guide


def _ways(scene: Scene) -> Iterator[tuple[Object, Floats]]:
    """In metres, of a live take that has come so far."""
    session = peek(scene)
    if session is None or not session.covers(scene.frame_float):
        return
    record = session.take.record_at(session.time_of(scene.frame_float))
    feet = np.column_stack([record.hips[:, :2], record.points[..., 2].min(axis=1)])
    for agent, start, corners in zip(session.agents, feet, record.way, strict=True):
        if len(ahead := corners[~np.isnan(corners[:, 0])]):
            yield agent, np.vstack([start, ahead])


def _place_of(obj: Object, depsgraph: Depsgraph) -> Floats:
    """Its origin, or the ground under a character, which walks away from its own."""
    shown = obj.evaluated_get(depsgraph)
    if obj.type != "ARMATURE":
        return np.array(shown.matrix_world.translation)
    corners = transformed(np.array(shown.matrix_world), np.array(shown.bound_box))
    return np.append(corners[:, :2].mean(axis=0), corners[:, 2].min())


def _draw() -> None:
    """Over the scene, so that walls hide no part of a route."""
    context: Any = bpy.context
    scene = context.scene
    is_off = scene.is_property_set(GROUP) and not scene.ava_overlays.show_routes
    if is_off or not context.space_data.overlay.show_overlays:
        return
    if guides := guides_in(scene, context.evaluated_depsgraph_get()):
        _draw_lines(guides, context)
        _draw_labels([guide for guide in guides if guide.is_selected], context)


def _draw_lines(guides: list[Guide], context: Any) -> None:
    shader, view = gpu.shader.from_builtin("POLYLINE_FLAT_COLOR"), context.region_data
    ends, colours = [], []
    for guide in sorted(guides, key=lambda one: one.is_selected):
        ends.append(np.concatenate([line.repeat(2, axis=0)[1:-1] for line in guide.lines]))
        colour = *COLOURS[guide.kind], 1.0 if guide.is_selected else _UNSELECTED_OPACITY
        colours.append(np.tile(colour, (len(ends[-1]), 1)))
    content: Any = {"pos": np.concatenate(ends, dtype=np.float32), "color": np.concatenate(colours, dtype=np.float32)}
    with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.load_matrix(view.view_matrix)
        gpu.matrix.load_projection_matrix(view.window_matrix)
        gpu.state.blend_set("ALPHA")
        shader.bind()
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", _LINE_PIXELS * context.preferences.system.ui_scale)
        batch_for_shader(shader, "LINES", content).draw(shader)
        gpu.state.blend_set("NONE")


def _draw_labels(guides: list[Guide], context: Any) -> None:
    """Those at one place go one under another."""
    scale, taken = context.preferences.system.ui_scale, list[tuple[float, ...]]()
    blf.size(0, _TEXT_POINTS * scale)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 3, 0, 0, 0, 1)
    for guide in guides:
        red, green, blue = (1 - _TEXT_TINT_SHARE * (1 - channel) for channel in COLOURS[guide.kind])
        blf.color(0, red, green, blue, 1.0)
        for place, text in guide.labels:
            if pixel := location_3d_to_region_2d(context.region, context.region_data, place.tolist()):
                down = taken.count((pixel.x, pixel.y)) * (_TEXT_POINTS + 2)
                blf.position(
                    0, pixel.x + _TEXT_OFFSET_PIXELS * scale, pixel.y + (_TEXT_OFFSET_PIXELS - down) * scale, 0
                )
                blf.draw(0, text)
                taken.append((pixel.x, pixel.y))
    blf.disable(0, blf.SHADOW)


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
