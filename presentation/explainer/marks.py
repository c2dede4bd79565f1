"""The shapes that a replay draws, each with the words that name it and the moment that brings it on."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import length
from ...perception.senses.pipeline import PASSED
from ..overlays import belief_layers, sense_layers, vision_layers
from ..overlays.library import Library
from ..overlays.shapes import Shapes, Sketch
from ..overlays.snapshot import Snapshot
from ..overlays.styles import Ink, Style
from ..overlays.templates import Form
from .episodes import Episode, Kind

Draw = Callable[[Sketch, Snapshot, Episode], None]

_TRAIL_STEPS = 72
_WAKE_STEPS = 12
_WAKE_SECONDS = 0.15
_SHORTEST_WAKE_METRES = 1.0
# In the agent's own sizes: how far a mark near its hands comes forward.
_PAST_THE_GLOVES = 0.3


@dataclass(frozen=True)
class Mark:
    name: str
    ink: Ink
    draw: Draw
    brought_on_by: tuple[Kind, ...]
    taken_off_by: tuple[Kind, ...] = (Kind.VERDICT,)


def _layer(draw: Callable[[Sketch, Snapshot, Ints], None]) -> Draw:
    return lambda sketch, now, episode: draw(sketch, now, np.array([episode.agent]))


def _draw_sight(sketch: Sketch, now: Snapshot, episode: Episode, is_clear: bool) -> None:
    take, pair = episode.take, (episode.agent, episode.stimulus)
    verdict = take.sight_at(now.time)[pair]
    if verdict == (PASSED if is_clear else take.facts.hidden_verdict[episode.agent]):
        form, ink = (Form.LINE, Ink.CLEAR_SIGHT) if is_clear else (Form.DASHED_LINE, Ink.BLOCKED_SIGHT)
        eye = now.record.eye[episode.agent]
        size = 0, sketch.line * (0.5 if is_clear else 1.2)
        sketch.add(form, ink, np.array([episode.agent]), eye, now.truth[episode.stimulus] - eye, size=size)


def _draw_trail(sketch: Sketch, now: Snapshot, episode: Episode) -> None:
    since = next(one.time for one in episode.moments if one.kind == Kind.STARTS)
    path = np.array(
        [episode.truth_at(time) for time in np.linspace(since, max(now.time, since), _TRAIL_STEPS).tolist()]
    )
    if length(path[-1] - path[0]) > 0:
        sketch.curve(Ink.CELL, np.array([episode.agent]), path[None], 0.7 * sketch.line)


def _draw_wake(sketch: Sketch, now: Snapshot, episode: Episode) -> None:
    times = np.linspace(now.time - _WAKE_SECONDS, now.time, _WAKE_STEPS)
    path, agent = np.array([episode.truth_at(time) for time in times.tolist()]), np.array([episode.agent])
    if length(path[-1] - path[0]) > _SHORTEST_WAKE_METRES:
        sketch.curve(Ink.CELL, agent, path[None], 0.5 * sketch.line)
    radius = now.record.radius[episode.stimulus]
    sketch.marker(Form.RING, Ink.CELL, agent, path[-1], (4, 0.4 * sketch.line), radius, 0.0)


def _draw_passing(sketch: Sketch, now: Snapshot, episode: Episode) -> None:
    if episode.passes_at is not None:
        lift = _PAST_THE_GLOVES * now.size[episode.agent]
        sketch.marker(Form.CROSS, Ink.CELL, np.array([episode.agent]), episode.passes_at, (7, sketch.line), 0.0, lift)


def _draw_gap(sketch: Sketch, now: Snapshot, episode: Episode) -> None:
    if episode.gap is not None:
        (start, end), lift = episode.gap, _PAST_THE_GLOVES * now.size[episode.agent]
        sketch.add(
            Form.LINE, Ink.GAZE, np.array([episode.agent]), start, end - start, size=(0, 2 * sketch.line), lift=lift
        )


_ENDS = (Kind.MEETS, Kind.MISSES, Kind.VERDICT)
_TRUE_PATH = Mark("True path", Ink.CELL, _draw_trail, (Kind.SEES, Kind.COMMITS, *_ENDS), ())
# At full speed, from far off, a ball is lost against a crowd.
WAKE = Mark("Wake", Ink.CELL, _draw_wake, ())
_TOUCH = Mark("Touch", Ink.TOUCH, _layer(sense_layers.draw_touches), (Kind.MEETS,))
_OF_ATTEMPTS = (
    Mark(
        "Line of sight",
        Ink.CLEAR_SIGHT,
        partial(_draw_sight, is_clear=True),
        (Kind.STARTS, Kind.SEES),
        (Kind.COMMITS, *_ENDS),
    ),
    Mark("Sight blocked", Ink.BLOCKED_SIGHT, partial(_draw_sight, is_clear=False), (Kind.STARTS, Kind.UNSEEN), _ENDS),
    _TRUE_PATH,
    Mark("Believed position", Ink.BELIEF, _layer(belief_layers.draw_belief), (Kind.SEES,), _ENDS),
    Mark("Forecast, ringed by doubt", Ink.PATH, _layer(belief_layers.draw_path), (Kind.COMMITS,), _ENDS),
    Mark("The guess", Ink.INTERCEPTION, _layer(belief_layers.draw_interception), (Kind.GUESSES,), (Kind.SEES, *_ENDS)),
    Mark("True destination", Ink.CELL, _draw_passing, (Kind.GUESSES, Kind.COMMITS), _ENDS),
    Mark("The gap", Ink.GAZE, _draw_gap, (Kind.MISSES,)),
    _TOUCH,
)
_OF_NOTICES = (
    Mark("Where it looks", Ink.GAZE, _layer(vision_layers.draw_gaze), (Kind.HEARS, Kind.NOTICES)),
    Mark("Where the sound seems to be", Ink.SOUND, _layer(sense_layers.draw_heard), (Kind.HEARS,)),
    Mark("Believed position", Ink.BELIEF, _layer(belief_layers.draw_belief), tuple(set(Kind) - {Kind.HEARS})),
    Mark(
        "What it sees sharply",
        Ink.CLEAR_ZONE,
        _layer(vision_layers.draw_clear_zone),
        (Kind.FINDS, Kind.IDENTIFIES, Kind.SEES),
    ),
    _TOUCH,
)
_OF_SIGHTINGS = (
    Mark("Field of view", Ink.FIELD, _layer(vision_layers.draw_field_of_view), (Kind.OUT_OF_VIEW, Kind.UNSEEN)),
    Mark("Sight blocked", Ink.BLOCKED_SIGHT, partial(_draw_sight, is_clear=False), (Kind.UNSEEN,)),
    Mark("Line of sight", Ink.CLEAR_SIGHT, partial(_draw_sight, is_clear=True), (Kind.SEES,)),
    Mark("Believed position", Ink.BELIEF, _layer(belief_layers.draw_belief), (Kind.SEES,)),
)


def marks_after(episode: Episode, reached: int) -> list[Mark]:
    """Those that are on once so many moments have been reached."""
    kinds = {moment.kind for moment in episode.moments[:reached]}
    marks = _OF_ATTEMPTS if episode.is_attempt else _OF_SIGHTINGS if episode.is_sighting else _OF_NOTICES
    return [mark for mark in marks if kinds & set(mark.brought_on_by) and not kinds & set(mark.taken_off_by)]


def sketch_marks(episode: Episode, time: float, marks: Collection[Mark], style: Style, library: Library) -> Shapes:
    """In metres."""
    sketch, now = Sketch(library, style.line), Snapshot(episode.take, episode.take.facts, time, is_alone=True)
    for mark in marks:
        mark.draw(sketch, now, episode)
    return sketch.shapes()


def places_on(shapes: Shapes) -> Floats:
    """(n, 3) Where a name might point to, the best first."""
    is_line = np.isin(shapes.template, (Form.LINE, Form.DASHED_LINE, Form.ARROW))
    if not is_line.all():
        return shapes.origin[~is_line][::-1]
    along = np.array([0.5, 0.35, 0.65, 0.2, 0.8, 0.05, 0.95]) * len(is_line)
    rows = along.astype(int)
    return shapes.origin[rows] + shapes.first_axis[rows] * (along - rows)[:, None]
