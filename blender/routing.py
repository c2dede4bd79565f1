"""Giving agents routes, and editing them. Every check comes before the first change."""

from collections.abc import Iterable, Sequence
from typing import Any

from bpy.types import Object, Scene

from ..basics.errors import AvaError
from .agents import check_editable
from .capture.curves import has_line, is_closed, is_curve
from .capture.inputs import is_ours
from .data import edits
from .data.creation import add_object
from .data.members import is_agent, objects_shown, stops_of
from .data.numbers import are_numbers
from .data.units import metres_per_unit
from .directing import check_walkers, direction_of, whole_frame

_OPTIONS = ("loop", "join_nearest", "has_start", "start")
_EMPTY_SIZE_METRES = 0.3


def set_route(scene: Scene, agents: Sequence[Any], stops: Any, loop: bool, start: float | None) -> None:
    """With no stops, they have no route."""
    listed = _checked_stops(scene, agents, stops)
    _check_agents(scene, agents, will_walk=bool(listed), will_clear=True)
    if not isinstance(loop, bool):
        raise AvaError(f"{loop!r} does not say whether the route loops. Give True or False.")
    first = None if start is None else whole_frame(start)
    is_one_curve = len(listed) == 1 and isinstance(listed[0], Object) and is_curve(listed[0])
    with edits.ignored():
        for agent in agents:
            direction = direction_of(agent)
            direction.stops.clear()
            for stop in listed:
                _append(agent, stop)
            direction.loop, direction.join_nearest = loop, is_one_curve or (loop and len(agents) > 1)
            direction.has_start, direction.start = first is not None, scene.frame_start if first is None else first
            direction.active_stop = 0
    edits.outdate()


def loops_by_itself(stops: Sequence[Object]) -> bool:
    return len(stops) == 1 and is_curve(stops[0]) and is_closed(stops[0])


def copy_route(scene: Scene, source: Any, agents: Sequence[Any]) -> None:
    """They share its stops, so dragging one moves it for all."""
    if not stops_of(source):
        raise AvaError(f"'{source.name}' has no route to copy. Add a stop first.")
    _checked_stops(scene, agents, [stop.target for stop in stops_of(source) if stop.target in agents])
    _check_agents(scene, agents, will_walk=True, will_clear=True)
    with edits.ignored():
        for agent in agents:
            direction = direction_of(agent)
            direction.stops.clear()
            for stop in stops_of(source):
                entry = _append(agent, stop.target or stop.place)
                entry.pause, entry.is_aimed = stop.pause, stop.is_aimed
            for name in _OPTIONS:
                setattr(direction, name, getattr(source.ava_direction, name))
            direction.join_nearest |= direction.loop
    edits.outdate()


def add_stop(scene: Scene, agents: Sequence[Any], place: Sequence[float]) -> Object:
    """A new empty, which ends the route of each."""
    _check_agents(scene, agents, will_walk=True, will_clear=False)
    empty = _add_empty(scene, place)
    with edits.ignored():
        for agent in agents:
            _append(agent, empty)
    edits.outdate()
    return empty


def make_draggable(scene: Scene, agent: Any, index: int) -> None:
    """Put an empty at a stop that is only a place."""
    stop = _stop_at(scene, agent, index)
    if stop.target:
        raise AvaError(f"This stop is already the object '{stop.target.name}'. Drag that.")
    stop.target = _add_empty(scene, stop.place)


def move_stop(scene: Scene, agent: Any, index: int, by: int) -> None:
    _stop_at(scene, agent, index)
    direction = direction_of(agent)
    to = min(max(index + by, 0), len(direction.stops) - 1)
    try:
        direction.stops.move(index, to)
    except TypeError as error:
        # Blender's way of refusing to move what an override inherits.
        raise AvaError(f"This stop comes from a linked file ({error}). Change it there.") from error
    direction.active_stop = to
    edits.outdate()


def _checked_stops(scene: Scene, agents: Sequence[Object], stops: Any) -> list[Any]:
    if isinstance(stops, str | bytes) or not isinstance(stops, Object | Iterable):
        raise AvaError(f"{stops!r} is no route. Give a list of objects and places, or a curve. An empty list is none.")
    listed, shown = [stops] if isinstance(stops, Object) else list(stops), set(objects_shown(scene))
    for stop in listed:
        if not isinstance(stop, Object):
            if not are_numbers(stop, 3):
                raise AvaError(f"{stop!r} is no stop. Give a list in which each is an object, or x, y and z.")
        elif stop in agents:
            raise AvaError(f"'{stop.name}' cannot be a stop on its own route. Choose another object.")
        elif stop not in shown:
            raise AvaError(f"'{stop.name}' is not in the scene '{scene.name}'. Link it to the scene first.")
        elif is_ours(stop):
            raise AvaError(f"'{stop.name}' is one of AVA's own helpers. Choose an object of your own as the stop.")
        elif is_curve(stop) and not has_line(stop):
            raise AvaError(f"The curve '{stop.name}' has fewer than two points. Add some in Edit Mode.")
    return listed


def _check_agents(scene: Scene, agents: Sequence[Any], will_walk: bool, will_clear: bool) -> None:
    check_editable(scene, agents, "an agent to walk the route")
    for agent in agents:
        if not is_agent(agent):
            raise AvaError(f"'{agent.name}' is not an agent, so it cannot walk a route. Use Make Agent on it first.")
        if will_clear and agent.override_library and stops_of(agent.override_library.reference):
            raise AvaError(f"The route of '{agent.name}' comes from a linked file. Change it there, or add stops.")
    if will_walk:
        check_walkers(agents, "walk a route")


def _stop_at(scene: Scene, agent: Any, index: int) -> Any:
    _check_agents(scene, [agent], will_walk=False, will_clear=False)
    if index >= len(stops := stops_of(agent)):
        raise AvaError(f"'{agent.name}' has {len(stops)} stops, and none is number {index}. Choose one from its list.")
    return stops[index]


def _append(agent: Any, stop: Any) -> Any:
    direction = direction_of(agent)
    entry = direction.stops.add()
    if isinstance(stop, Object):
        entry.target, entry.is_aimed = stop, True
    else:
        entry.place = [float(value) for value in stop]
    direction.active_stop = len(direction.stops) - 1
    return entry


def _add_empty(scene: Scene, place: Sequence[float]) -> Object:
    empty = add_object(scene, "Stop", None, place)
    empty.empty_display_type, empty.empty_display_size = "SPHERE", _EMPTY_SIZE_METRES / metres_per_unit(scene)
    return empty
