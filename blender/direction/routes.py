"""From an agent's stored stops to the core's route."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...behaviours.routes import AT_A_PLACE, UNDER_WAY, Route
from ...simulation.scene.source import SceneSample
from ..capture.curves import has_line, is_curve
from ..data.clock import SceneClock
from ..data.members import is_in, stops_of, traits_of_agent
from ..data.units import metres_per_unit

KEEPS_GOAL = "A goalkeeper keeps to its goal. Choose another Behaviour for it"


def flaw_of_stop(scene: Scene, stop: Any) -> str | None:
    """Why it is skipped."""
    if stop.is_aimed and not is_in(scene, stop.target):
        return "Its object was deleted, so it is skipped. Choose another, or remove the stop"
    if stop.target == stop.id_data:
        return "It is the agent itself, so it is skipped. Choose another object"
    if is_curve(stop.target) and not has_line(stop.target):
        return "Its curve has fewer than two points, so it is skipped. Add some in Edit Mode"
    if not (stop.target or stop.is_property_set("place")):
        return "It is nowhere, so it is skipped. Choose an object"
    return None


def stops_walked(scene: Scene, agent: Any) -> list[Any]:
    stops = [stop for stop in stops_of(agent) if not flaw_of_stop(scene, stop)]
    return [] if stops and traits_of_agent(agent).keeps_goal else stops


def read_routes(scene: Scene, agents: Sequence[Any], marks: list[Object], first: SceneSample) -> tuple[Route, ...]:
    clock, unit, curves = SceneClock.of(scene), metres_per_unit(scene), first.marks and first.marks.curves
    rows, routes = {mark: row for row, mark in enumerate(marks)}, []
    for row, agent in enumerate(agents):
        if not (stops := stops_walked(scene, agent)):
            continue
        sources = [
            len(marks) + np.flatnonzero(curves.mark == rows[stop.target])
            if curves and is_curve(stop.target)
            else np.array([rows[stop.target] if stop.target else AT_A_PLACE])
            for stop in stops
        ]
        counts, direction = [len(source) for source in sources], agent.ava_direction
        ends = np.cumsum(counts) - 1
        is_on_curve, pause = np.ones(sum(counts), bool), np.zeros(sum(counts))
        pause[ends] = [stop.pause for stop in stops]
        is_on_curve[ends] = bool(
            curves and len(stops) == 1 and counts[0] > 1 and curves.is_closed[rows[stops[0].target]] and not pause.any()
        )
        place = np.repeat([stop.place for stop in stops], counts, axis=0) * unit
        start = clock.time_of_key(direction.start) if direction.has_start else UNDER_WAY
        options = direction.loop, direction.join_nearest, start if start >= 0 else UNDER_WAY
        routes.append(Route(row, np.concatenate(sources), place, is_on_curve, pause, *options))
    return tuple(routes)
