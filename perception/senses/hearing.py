"""Hearing: a direction that is good in front and poor at the side, and a rough distance."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ...basics.geometry import FORWARD, UP, frame_from, inverse, length, rotate, unit, unrotate
from .fall_off import FallOff
from .filters import Candidates
from .percepts import DelayLine, Percepts, Sense, thoughts_in
from .pipeline import NO_SIGNAL, PASSED, Pipeline
from .sensor import Sensor, Tuning, gather
from .settings import HearingSettings
from .truth import Blocked, Truth

SPEED_OF_SOUND = 343.0
# A lasting sound is located afresh only this often: its errors do not average away sixty times a second.
LISTENING_SECONDS = 0.25
# At the ear, enough to startle.
LOUD_DECIBELS = 80.0
# A sound that becomes loud by swelling this much is reported at once.
_SWELL_DECIBELS = 10.0
_DISTANCE_ERROR = 0.25
_NEAREST_METRES = 0.1


class Hearing:
    def __init__(self, settings: HearingSettings, pipeline: Pipeline, keys: Ints, fall_off: FallOff) -> None:
        self._fall_off = fall_off
        self._settings = settings
        self._pipeline = pipeline
        self._keys = keys
        self._reported_at, self._reported_loudness = np.full((2, *keys.shape), -np.inf)
        self.verdict = np.full(keys.shape, NO_SIGNAL, np.int8)
        self.busy = False  # Something sounded at the last thought.

    def sense(self, thought: int, ears: Sensor, truth: Truth, walls: Blocked, tuning: Tuning, line: DelayLine) -> None:
        sounding = truth.exists & np.isfinite(truth.loudness)
        was_busy, self.busy = self.busy, bool(np.count_nonzero(sounding))
        if not self.busy:
            if was_busy:
                self.verdict = np.full(sounding.shape, NO_SIGNAL, np.int8)
            return
        settings, now = self._settings, thought * THOUGHT
        heard = gather(Sense.HEARING, ears, sounding, truth, tuning)
        heard.loudness = truth.loudness - self._fall_off.loss(heard.distance)
        heard.checks = {
            "range": lambda: heard.distance <= (settings.hearing_range * tuning.range_share)[:, None],
            "occlusion": lambda: self._muffle(heard, ears, truth, walls),
            "loudness": lambda: heard.loudness >= settings.hearing_threshold[:, None],
        }
        self.verdict = self._pipeline.run(heard)
        bang = (heard.loudness > LOUD_DECIBELS) & (heard.loudness > self._reported_loudness + _SWELL_DECIBELS)
        due = bang | (now - self._reported_at > LISTENING_SECONDS - 1e-6)
        agent, stimulus = np.nonzero((self.verdict == PASSED) & due)
        if not len(agent):
            return
        self._reported_at[agent, stimulus] = now
        self._reported_loudness[agent, stimulus] = heard.loudness[agent, stimulus]
        rotation = ears.rotation[agent]
        local = unrotate(rotation, truth.position[agent, stimulus] - ears.position[agent])
        offset, covariance = self._locate(thought, agent, stimulus, local)
        travel = heard.distance[agent, stimulus] / SPEED_OF_SOUND
        percepts = Percepts.blank(Sense.HEARING, agent, stimulus, now + travel - length(offset) / SPEED_OF_SOUND)
        percepts.position[:] = ears.position[agent] + rotate(rotation, offset)
        percepts.covariance[:] = rotation @ covariance @ inverse(rotation)
        percepts.loudness[:] = self._reported_loudness[agent, stimulus]
        line.send(percepts, thought + thoughts_in(travel + settings.hearing_delay[agent]))

    def _muffle(self, heard: Candidates, ears: Sensor, truth: Truth, walls: Blocked) -> Bools:
        agent, stimulus = heard.mask.nonzero()
        walled = walls(ears.position[agent], truth.position[agent, stimulus], agent, stimulus)
        if np.count_nonzero(walled):
            heard.loudness[agent, stimulus] -= walled * self._settings.muffling[agent]
        return heard.mask

    def _locate(self, thought: int, agent: Ints, stimulus: Ints, local: Floats) -> tuple[Floats, Floats]:
        """Where each sound seems to be in the head's frame (n, 3), and the covariance of that."""
        settings, keys = self._settings, self._keys[agent, stimulus]
        direction = unit(local + 1e-9 * FORWARD)
        sideness = direction[:, 0] ** 2
        horizontal, vertical = (
            front[agent] + (settings.side_error[agent] - front[agent]) * sideness
            for front in (settings.front_error, settings.vertical_error)
        )
        errors = np.stack([horizontal, np.full(len(agent), _DISTANCE_ERROR), vertical], axis=-1)
        slip = errors * noise.normal(keys, "hearing", thought, 3)
        # Copied for the reason that `arctan2` gives.
        distance = np.maximum(length(local), _NEAREST_METRES) * np.exp(slip[:, 1].copy())
        slip[:, 1] = 1.0
        direction = unit(rotate(frame_from(direction, UP), slip))
        swapped = noise.uniform(keys, "front-back", thought)[:, 0] < settings.front_back_swaps[agent]
        direction[swapped, 1] *= -1
        spread = frame_from(direction, UP) * (errors * distance[:, None])[:, None, :]
        return direction * distance[:, None], spread @ inverse(spread) + 1e-8 * np.eye(3)
