"""What is said of a scene: its events, as a list or as markers, and its table. Of a bake, its own take tells."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bpy.types import Object, Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ...files.output import check_output
from ...presentation.replay.footage import Footage
from ...presentation.replay.table import Block, check_rows, export
from ..data import marker_book
from ..data.clock import SceneClock
from ..data.members import agents_in, stimuli_in
from ..data.migration import upgrade
from ..direction.markers import match_markers
from ..direction.misses import Miss, misses_in
from ..rig import is_baked
from . import takes
from .session import Session
from .states import current, session_of
from .takes import Cast, Piece

MOST_MARKERS = 5_000
# Of an export, the share that goes on the take.
_SIMULATED = 0.8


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


def events_in(scene: Scene, agents: Sequence[Object]) -> Work[list[SceneEvent]]:
    pieces = yield from _pieces_of(scene, agents)
    clock, cast = SceneClock.of(scene), Cast(scene)
    first, last = min(clock.first_key, clock.key_of(scene.frame_start)), clock.key_of(scene.frame_end)
    by_agent = {footage: _events_by_agent(footage) for footage in _footages(pieces)}
    events = []
    for agent, own in pieces.items():
        for piece, footage in ((one, one.footage) for one in own):
            for event in by_agent[footage][footage.row_of(agent.ava.identity)]:
                if first <= (key := footage.key_at(event.time)) <= last and takes.piece_at(own, key) is piece:
                    stimulus = cast.stimulus(footage.facts, event.stimulus)
                    events.append(SceneEvent(clock.frame_of_key(key), event.kind, agent, stimulus, event.detail))
    events += [
        SceneEvent(clock.frame_of_key(miss.key), miss.kind, miss.agent, miss.target, str(miss))
        for miss in _misses_of(scene, agents)
    ]
    return sorted(events, key=lambda event: event.frame)


def baked_misses(agent: Object) -> list[Miss]:
    """Of each beat, as the take has it that plays on its frame or, outside the baked frames, the last."""
    own = takes.pieces_of(agent)
    noted = ((piece, miss) for piece in own for miss in takes.misses_of(agent, piece))
    return [miss for piece, miss in noted if (takes.piece_at(own, miss.key) or own[-1]) is piece]


def add_markers(scene: Scene, agents: Sequence[Any]) -> Work[int]:
    """Replace the agents' markers with their events, and return how many those are."""
    events = yield from events_in(scene, agents)
    if len(events) > MOST_MARKERS:
        raise AvaError(
            f"That would be {len(events):,} markers, and the limit is {MOST_MARKERS:,}. Select fewer agents."
        )
    remove_markers(scene, agents)
    entries = marker_book.read(scene)
    for event in events:
        words = [event.kind, event.stimulus.name if event.stimulus else "", event.detail and f"({event.detail})"]
        name = (f"{event.agent.name}: " if len(agents) > 1 else "") + " ".join(filter(None, words))
        entries.append(marker_book.new_marker(scene, name, round(event.frame), _owner(event.agent)))
    marker_book.write(scene, entries)
    return len(events)


def remove_markers(scene: Scene, agents: Sequence[Any]) -> None:
    """One that has since been moved, renamed or bound to a camera is the user's."""
    # Writing the book would hide that a beat's marker has been dragged.
    match_markers(scene)
    owners, entries = set(map(_owner, agents)), marker_book.read(scene)
    for entry in (one for one in entries if one.owner in owners):
        scene.timeline_markers.remove(entry.marker)
    marker_book.write(scene, [entry for entry in entries if entry.owner not in owners])


def export_take(scene: Scene, path: Path, agents: Sequence[Any]) -> Work[None]:
    _check_agents(scene, agents)
    check_output(path)
    frames = range(scene.frame_start, scene.frame_end + 1)
    if not all(map(is_baked, agents)):
        check_rows(len(frames), len(agents), len(stimuli_in(scene)))
    pieces = yield from portion(_pieces_of(scene, agents), 0, _SIMULATED)
    cast = Cast(scene)
    named = {footage: replace(footage, facts=cast.named(footage.facts)) for footage in _footages(pieces)}
    check_rows(len(frames), len(agents), max(sum(map(bool, one.facts.stimulus_names)) for one in named))
    if not (blocks := [block for frame in frames for block in _blocks_at(scene, frame, pieces, named)]):
        raise AvaError("No frame of the scene's range is baked. Bake again, or set the range back.")
    yield from portion(export(path, blocks), _SIMULATED, 1)


def _pieces_of(scene: Scene, agents: Sequence[Object]) -> Work[dict[Any, list[Piece]]]:
    """For each agent, in the scene's order: the takes that it was baked from, or if it is live, the present one."""
    _check_agents(scene, agents)
    upgrade([scene, *agents])
    takes.check_stored(agents)
    wanted = set(agents)
    pieces = {agent: takes.pieces_of(agent) for agent in agents_in(scene) if agent in wanted}
    if all(pieces.values()):
        return pieces
    live = [Piece(takes.footage_of((yield from simulated(scene))))]
    return {agent: own or live for agent, own in pieces.items()}


def _footages(pieces: dict[Any, list[Piece]]) -> set[Footage]:
    return {piece.footage for own in pieces.values() for piece in own}


def _events_by_agent(footage: Footage) -> dict[int, list[Any]]:
    events = defaultdict(list)
    for event in footage.take.events:
        events[event.agent].append(event)
    return events


def _misses_of(scene: Scene, agents: Sequence[Object]) -> Iterator[Miss]:
    live = {agent for agent in agents if not is_baked(agent)}
    if live and (session := current(scene)):
        yield from (miss for miss in misses_in(scene, session.agents, session.take) if miss.agent in live)
    yield from (miss for agent in agents if agent not in live for miss in baked_misses(agent))


def _blocks_at(scene: Scene, frame: int, pieces: dict[Any, list[Piece]], named: dict[Footage, Footage]) -> list[Block]:
    key, rows = SceneClock.of(scene).key_of(frame), defaultdict(list)
    for agent, own in pieces.items():
        if piece := takes.piece_at(own, key):
            rows[piece.footage].append(piece.footage.row_of(agent.ava.identity))
    return [Block(named[footage], frame, footage.time_of(key), agents) for footage, agents in rows.items()]


def _owner(agent: Any) -> str:
    return marker_book.EVENTS + str(agent.ava.identity)


def _check_agents(scene: Scene, agents: Sequence[Object]) -> None:
    known = set(agents_in(scene))
    for obj in agents:
        if obj not in known:
            raise AvaError(f"'{obj.name}' is not an agent of the scene '{scene.name}'. Choose an agent.")
    if not agents:
        raise AvaError("The scene has no agent. Select an armature and click Make Agent.")
