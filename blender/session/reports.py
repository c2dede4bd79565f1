"""A scene's take, put to other uses: a list of events, timeline markers and a CSV file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bpy.types import Object, Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ...files.output import check_output
from ...files.take_table import check_rows, export
from ..data import edits
from ..data.members import agents_in, beats_of, stimuli_in
from ..direction.reading import misses_in
from .session import Session
from .states import session_of

MOST_MARKERS = 5_000


@dataclass(frozen=True)
class SceneEvent:
    frame: float
    kind: str  # One of `reactions.EVENTS`, or for a beat, late or skipped.
    agent: Object
    stimulus: Object | None
    detail: str  # The body part of a contact, the action committed to, or why a request or a beat was not met.


def simulated(scene: Scene, frame: float | None = None) -> Work[Session]:
    """The session, with its take run to `frame`, or to the end of the range."""
    session = session_of(scene)
    yield from session.extend(scene.frame_end if frame is None else frame)
    return session


def events_in(scene: Scene) -> Work[list[SceneEvent]]:
    session = yield from simulated(scene)
    missed = [
        SceneEvent(miss.frame, miss.kind, miss.agent, beats_of(miss.agent)[miss.number].target, str(miss))
        for miss in misses_in(scene, session.agents, session.take)
    ]
    noted = [
        SceneEvent(
            session.frame_of(event.time),
            event.kind,
            session.agents[event.agent],
            session.stimuli[event.stimulus] if 0 <= event.stimulus < len(session.stimuli) else None,
            event.detail,
        )
        for event in session.take.events
        if event.time <= session.time_of(scene.frame_end)
    ]
    return sorted(noted + missed, key=lambda event: event.frame)


def add_markers(scene: Scene, agents: Sequence[Any]) -> Work[int]:
    """Replace the agents' markers with their events, and return how many those are."""
    _check_agents(scene, agents)
    wanted = set(agents)
    events = [event for event in (yield from events_in(scene)) if event.agent in wanted]
    if len(events) > MOST_MARKERS:
        raise AvaError(
            f"That would be {len(events):,} markers, and the limit is {MOST_MARKERS:,}. Select fewer agents."
        )
    remove_markers(scene, agents)
    made: dict[Object, list[tuple[str, int]]] = {agent: [] for agent in agents}
    for event in events:
        words = [event.kind, event.stimulus.name if event.stimulus else "", event.detail and f"({event.detail})"]
        who = f"{event.agent.name}: " if len(agents) > 1 else ""
        marker = scene.timeline_markers.new(who + " ".join(filter(None, words)), frame=round(event.frame))
        marker.select = False
        made[event.agent].append((marker.name, marker.frame))
    for agent in agents:
        agent.ava.markers = json.dumps(made[agent])
    edits.own_write(*agents)
    return len(events)


def remove_markers(scene: Scene, agents: Sequence[Any]) -> None:
    """One that has since been moved, renamed or bound to a camera is the user's."""
    ours = {(name, frame) for agent in agents for name, frame in json.loads(agent.ava.markers)}
    for marker in list(scene.timeline_markers):
        if (marker.name, marker.frame) in ours and not marker.camera:
            scene.timeline_markers.remove(marker)


def export_take(scene: Scene, path: Path, agents: Sequence[Object]) -> Work[None]:
    _check_agents(scene, agents)
    check_output(path)
    frames = range(scene.frame_start, scene.frame_end + 1)
    check_rows(len(frames), len(agents), len(stimuli_in(scene)))
    session = yield from portion(simulated(scene), 0, 0.8)
    rows = {row: agent.name for row, agent in enumerate(session.agents) if agent in agents}
    times = {frame: session.time_of(frame) for frame in frames}
    yield from portion(export(session.take, path, times, rows, [obj.name for obj in session.stimuli]), 0.8, 1)


def _check_agents(scene: Scene, agents: Sequence[Object]) -> None:
    known = set(agents_in(scene))
    for obj in agents:
        if obj not in known:
            raise AvaError(f"'{obj.name}' is not an agent of the scene '{scene.name}'. Choose an agent.")
    if not agents:
        raise AvaError("The scene has no agent. Select an armature and click Make Agent.")
