"""Hearing: a direction that is good in front and poor at the side, and a rough distance."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ...basics.noise import name_key
from .fall_off import FallOff
from .filters import Candidates
from .percepts import DelayLine, Percepts, Sense, thoughts_in
from .pipeline import NO_SIGNAL, PASSED, Pipeline
from .sensor import Sensor, Tuning, gather
from .settings import HearingSettings
from .truth import Blocked, Truth

if not cython.compiled:
    from math import exp

    from ...basics.matrices import diagonal, transposed, widened
    from ...basics.noise import Key, address, uniform_at
    from ...basics.rotations import frame_from
    from ...basics.scalars import lerp, square
    from ...basics.vectors import FORWARD, UP, Index, Mat, Vec, float_at, int_at, mat_at, put, put_mat, put_vec, vec_at
    from .sensor import in_frame_of, noise_at

SPEED_OF_SOUND = 343.0
# A lasting sound is located afresh only this often: its errors do not average away sixty times a second.
LISTENING_SECONDS = 0.25
# At the ear, enough to startle.
LOUD_DECIBELS = 80.0
# A sound that becomes loud by swelling this much is reported at once.
_SWELL_DECIBELS = 10.0
_DISTANCE_ERROR = 0.25
_NEAREST_METRES = 0.1
_LEAST_VARIANCE = 1e-8  # m^2
_HEARING = name_key("hearing")
_FRONT_BACK = name_key("front-back")


class Hearing:
    def __init__(self, settings: HearingSettings, pipeline: Pipeline, keys: Ints, fall_off: FallOff) -> None:
        self._fall_off = fall_off
        self._settings = settings
        self._pipeline = pipeline
        self._keys = keys
        self._reported_at, self._reported_loudness = np.full((2, *keys.shape), -np.inf)
        self.verdict = np.full(keys.shape, NO_SIGNAL, np.int8)
        self.busy = False  # Something sounded at the last thought.

    def sense(
        self, thought: Index, ears: Sensor, truth: Truth, walls: Blocked, tuning: Tuning, line: DelayLine
    ) -> None:
        sounding = truth.exists & np.isfinite(truth.loudness)
        was_busy, self.busy = self.busy, bool(np.count_nonzero(sounding))
        if not self.busy:
            if was_busy:
                self.verdict = np.full(sounding.shape, NO_SIGNAL, np.int8)
            return
        settings = self._settings
        heard = gather(Sense.HEARING, ears, sounding, truth, tuning)
        heard.loudness = truth.loudness - self._fall_off.loss(heard.distance)
        heard.checks = {
            "range": lambda: heard.distance <= (settings.hearing_range * tuning.range_share)[:, None],
            "occlusion": lambda: self._muffle(heard, ears, truth, walls),
            "loudness": lambda: heard.loudness >= settings.hearing_threshold[:, None],
        }
        self.verdict = self._pipeline.run(heard)
        agents, stimuli = self._due(thought * THOUGHT, heard.loudness).nonzero()
        if len(agents):
            percepts = Percepts.blank(Sense.HEARING, agents, stimuli, thought * THOUGHT)
            for row in range(len(agents)):
                self._report(thought, ears, truth, heard, percepts, row)
            delay = heard.distance[agents, stimuli] / SPEED_OF_SOUND + settings.hearing_delay[agents]
            line.send(percepts, thought + thoughts_in(delay))

    def _muffle(self, heard: Candidates, ears: Sensor, truth: Truth, walls: Blocked) -> Bools:
        agent, stimulus = heard.mask.nonzero()
        walled = walls(ears.position[agent], truth.position[agent, stimulus], agent, stimulus)
        if np.count_nonzero(walled):
            heard.loudness[agent, stimulus] -= walled * self._settings.muffling[agent]
        return heard.mask

    def _due(self, now: float, loudness: Floats) -> Bools:
        """(A, S) What is heard, and is either a bang or has not been reported lately."""
        due = self.verdict == PASSED
        agents, stimuli = due.nonzero()
        for row in range(len(agents)):
            agent, stimulus = int_at(agents, row), int_at(stimuli, row)
            bang = max(LOUD_DECIBELS, float_at(self._reported_loudness, agent, stimulus) + _SWELL_DECIBELS)
            is_stale = now - float_at(self._reported_at, agent, stimulus) > LISTENING_SECONDS - 1e-6
            put(is_stale or float_at(loudness, agent, stimulus) > bang, due, agent, stimulus)
        return due

    def _report(
        self, thought: Index, ears: Sensor, truth: Truth, heard: Candidates, percepts: Percepts, row: Index
    ) -> None:
        agent, stimulus = int_at(percepts.agent, row), int_at(percepts.stimulus, row)
        now, loudness = float_at(percepts.time, row), float_at(heard.loudness, agent, stimulus)
        put(now, self._reported_at, agent, stimulus)
        put(loudness, self._reported_loudness, agent, stimulus)
        local = in_frame_of(ears, agent, vec_at(truth.position, agent, stimulus))
        offset, errors = self._locate(thought, agent, stimulus, local)
        head = mat_at(ears.rotation, agent)
        spread = head * errors
        put(now + (local.length() - offset.length()) / SPEED_OF_SOUND, percepts.time, row)
        put_vec(vec_at(ears.position, agent) + head * offset, percepts.position, row)
        put_mat(widened(spread * transposed(spread), _LEAST_VARIANCE), percepts.covariance, row)
        put(loudness, percepts.loudness, row)

    def _locate(self, thought: Index, agent: Index, stimulus: Index, local: Vec) -> tuple[Vec, Mat]:
        """Where a sound seems to be in the head's frame, and as columns the three standard errors of that."""
        settings = self._settings
        key: Key = self._keys.item(agent, stimulus)
        direction = (local + FORWARD * 1e-9).unit()
        sideness, at_side = square(direction.x), float_at(settings.side_error, agent)
        horizontal = lerp(float_at(settings.front_error, agent), at_side, sideness)
        vertical = lerp(float_at(settings.vertical_error, agent), at_side, sideness)
        errors = Vec(horizontal, _DISTANCE_ERROR, vertical)
        slip = errors.times(noise_at(address(key, _HEARING, thought), 3))
        distance = max(local.length(), _NEAREST_METRES) * exp(slip.y)
        direction = (frame_from(direction, UP) * Vec(slip.x, 1.0, slip.z)).unit()
        if uniform_at(address(key, _FRONT_BACK, thought), 0) < float_at(settings.front_back_swaps, agent):
            direction = Vec(direction.x, -direction.y, direction.z)
        return direction * distance, frame_from(direction, UP) * diagonal(errors * distance)
