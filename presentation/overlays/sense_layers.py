"""What reaches the senses: lines of sight, sounds and touches."""

from bisect import bisect_left

import numpy as np

from ...basics.arrays import Ints
from ...basics.geometry import unit
from ...perception.senses.percepts import Sense
from ...perception.senses.pipeline import PASSED
from .shapes import SHARED, Sketch
from .snapshot import Snapshot
from .styles import Ink
from .templates import Form

_WAVE_SHOWN_SECONDS = 0.6
_HEARD_SHOWN_SECONDS = 0.8
_TOUCH_SHOWN_SECONDS = 0.4
# Waves are slowed to be seen.
_WAVE_PERIOD_SECONDS = 0.2
# For a sound of 80 dB.
_WAVE_REACH_METRES = 1.2


def draw_sight_lines(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    verdict = now.record.vision_verdict[agents]
    occlusion = now.facts.hidden_verdict[agents]
    for shown, form, ink in (
        (verdict == PASSED, Form.LINE, Ink.CLEAR_SIGHT),
        (verdict == occlusion[:, None], Form.DASHED_LINE, Ink.BLOCKED_SIGHT),
    ):
        row, stimulus = np.nonzero(shown)
        eye, truth = now.record.eye[agents[row]], now.truth[stimulus]
        sketch.add(form, ink, agents[row], eye, truth - eye, size=(0, 0.55 * sketch.line))
        if ink == Ink.BLOCKED_SIGHT:
            sketch.add(Form.CROSS, ink, agents[row], truth, size=(5, sketch.line), lift=now.clearance(stimulus))


def draw_sound(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    _draw_waves(sketch, now)
    draw_heard(sketch, now, agents)


def draw_heard(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    record = now.record
    age = now.time - record.sensed_at[agents, :, Sense.HEARING].max(axis=1)
    agents, age = agents[age < _HEARD_SHOWN_SECONDS], age[age < _HEARD_SHOWN_SECONDS]
    eye = record.eye[agents]
    way = unit(record.heard_from[agents] - eye) * now.size[agents, None]
    width = sketch.line * (1.3 - age / _HEARD_SHOWN_SECONDS)
    sketch.add(Form.ARROW, Ink.SOUND, agents, eye + 0.2 * way, 0.9 * way, size=(5 + 3 * width, width))


def draw_touches(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    events = now.take.events
    # Events are in the order of their ticks, within which a contact may come a little early.
    first, last = (bisect_left(events, now.time + shift, key=lambda event: event.time) for shift in (-1.0, 0.1))
    for event in events[first:last]:
        faded = (now.time - event.time) / _TOUCH_SHOWN_SECONDS
        if event.point is not None and 0 <= faded < 1 and event.agent in agents:
            agent = np.array([event.agent])
            size = 18 + 22 * np.sqrt(faded), 1.4 * sketch.line * (1 - 0.8 * faded)
            sketch.marker(Form.BURST, Ink.TOUCH, agent, np.array(event.point), size, 0.0, 0.4 * now.size[agent])


def _draw_waves(sketch: Sketch, now: Snapshot) -> None:
    """A wave leaves each source when its sound begins, and at a steady rate while that lasts."""
    take, fps = now.take, now.take.fps
    period = max(round(_WAVE_PERIOD_SECONDS * fps), 1)
    for frame in range(max(int((now.time - _WAVE_SHOWN_SECONDS) * fps) + 1, 0), int(now.time * fps + 1e-6) + 1):
        loudness = take.record_at(frame / fps).loudness
        leaves = np.isfinite(loudness)
        if frame % period:
            leaves &= ~np.isfinite(take.record_at((frame - 1) / fps).loudness)
        if leaves.any():
            faded = (now.time - frame / fps) / _WAVE_SHOWN_SECONDS
            reach = _WAVE_REACH_METRES * np.clip(loudness[leaves] / 80, 0.3, 1.5)
            radius = now.record.radius[leaves] + reach * faded
            source, owner = take.stimuli_at(frame / fps)[leaves], np.full(len(radius), SHARED)
            size = 0, sketch.line * (1.1 - faded)
            sketch.add(Form.RING, Ink.SOUND, owner, source, size=size, world_size=(radius, 0), lift=radius)
