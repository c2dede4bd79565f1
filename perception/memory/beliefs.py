"""Memory: one belief per object, fed by percepts, extrapolated while the object is hidden, and in time forgotten."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import THOUGHT
from ...basics.geometry import IDENTITY, TINY, dot, length, rotate
from ...basics.settings import choice, number
from ..prediction.catalogue import PREDICTORS
from ..prediction.forecast import Forecast
from ..senses.percepts import Percepts, Sense, thoughts_in
from ..senses.settings import VisionSettings
from .cognitive_map import CognitiveMap
from .fusion import Measurements, fuse, synchronise
from .trackers import Trackers

# An object that has not been seen for this long is out of sight.
OUT_OF_SIGHT_SECONDS = 0.2
# Squared Mahalanobis distance past which a percept and a belief cannot both be right.
_CONTRADICTION = 20.0
# A sense must have been silent this long for its next report to be a new event.
_NEW_EVENT_SECONDS = 0.6
# The two differ so that an object does not flicker between moving and still.
_STARTS_MOVING_SPEED = 0.25
_STOPS_MOVING_SPEED = 0.1
# Noise looks like speed, so the threshold rises with the belief's spread along the motion.
_NOISE_SPREADS_PER_SECOND = 3.0
# Divided by the time for which the object has been known.
_NEW_OBJECT_NOISE_SPREADS = 5.0
_SIZE_CORRECTION_SHARE = 0.15
# A size that differs by more is no mere error, and is taken whole.
_RESIZED_SHARE = 0.3


@dataclass(frozen=True)
class MemorySettings:
    predictor: Floats = choice("adaptive", PREDICTORS, "How it works out where things are going")
    memory_span: Floats = number(5, 0.1, 600, "s", "How long it remembers an object that it no longer perceives")
    voxel_size: Floats = number(0.2, 0.01, 10, "m", "Edge of one voxel of the cognitive map")


class Beliefs:
    """Arrays are (A, S, ...), in world space, and hold for the present moment."""

    def __init__(self, settings: MemorySettings, vision: VisionSettings, size: Floats, is_character: Bools) -> None:
        """`is_character` (S,) is plain to any sense that reports the stimulus."""
        self.is_character, stimuli = is_character, len(is_character)
        shape = (len(size), stimuli)
        self._span = settings.memory_span[:, None]
        self._delay, self._stride = thoughts_in(vision.vision_delay), vision.glimpse_stride
        self._lag = self._delay * THOUGHT
        self._pace = np.minimum(size, 1.0)  # What is slow to an adult is quick to a mouse.
        self.trackers = Trackers(settings.predictor, stimuli)
        self.map = CognitiveMap(settings.voxel_size, stimuli)
        self.known = np.zeros(shape, bool)
        self.moving = np.zeros(shape, bool)
        self._doubted = np.zeros(shape, bool)  # The last percept that was checked against the belief contradicted it.
        self.position, self.velocity, self.perceived, self.half_size = np.zeros((4, *shape, 3))
        self.spread, self.floor, self.surprise, self.age, self.known_since = np.zeros((5, *shape))
        self.sensed_at = np.full((*shape, len(Sense)), -np.inf)
        self.began_at = np.full((*shape, len(Sense)), -np.inf)  # When each sense's present run of reports began.
        self.heard_from = np.zeros((*shape, 3))
        self.held: Ints = np.full((len(size), 2), -1)  # What it feels the weight of in each hand.

    def update(self, now: float, percepts: Percepts | None, ground: Floats) -> None:
        """Take in what has arrived. `ground` (A,) is the height on which each agent stands."""
        self.surprise[:], self.held = 0.0, np.full(self.held.shape, -1)
        if percepts is not None:
            self._take_in(now, percepts, ground)
        self.age = now - self.sensed_at.max(axis=-1)
        faded = self.known & (self.age > self._span)
        if faded.any():
            self._forget(*np.nonzero(faded))
        self._extrapolate(now)

    def in_sight(self, now: float) -> Bools:
        return now - self.sensed_at[..., Sense.VISION] < OUT_OF_SIGHT_SECONDS

    def _take_in(self, now: float, percepts: Percepts, ground: Floats) -> None:
        pair = percepts.agent, percepts.stimulus
        # Sight is the slowest sense that reports often, so all percepts are brought to its time.
        measured = synchronise(percepts, now - self._lag[percepts.agent], self.velocity[pair])
        measured = self._settle_contradictions(now, measured, percepts.sense)
        self._note(now, percepts)
        if not len(measured.agent):
            return
        fused = fuse(measured, self.known.shape[1])
        pair = agent, stimulus = fused.agent, fused.stimulus
        half_size = self.half_size[pair]
        surface = self.map.surface_under(agent, stimulus, fused.position, ground[agent])
        self.floor[pair] = surface + half_size[:, 2]
        # Whatever is clearly below that surface is not going to bounce on it.
        floor = np.where(fused.position[:, 2] > surface - half_size[:, 2] - 0.1, self.floor[pair], np.nan)
        time = now - self._lag[agent]
        self.surprise[pair] = self.trackers.observe(agent, stimulus, time, fused.position, fused.covariance, floor)
        self.perceived[pair] = fused.position
        self.known_since[pair] = np.where(self.known[pair], self.known_since[pair], now)
        self.known[pair] = True

    def _settle_contradictions(self, now: float, measured: Measurements, sense: Ints) -> Measurements:
        """Sight overrules a sound that disagrees with it. Out of sight, a percept overrules the memory.

        Ears now and then swap front and back, so it takes two reports of a sound to overrule a fresh belief.
        """
        pair = measured.agent, measured.stimulus
        watched = self.in_sight(now)[pair]
        heard = sense == Sense.HEARING
        rows = np.flatnonzero(self.known[pair] & (heard | ~watched))
        keep = np.ones(len(sense), bool)
        if len(rows):
            pair = agent, stimulus = measured.agent[rows], measured.stimulus[rows]
            expected = self.position[pair] - self.velocity[pair] * (self._lag[agent] - THOUGHT)[:, None]
            error = measured.position[rows] - expected
            # A belief that rests on sound alone is too vague to say anything about speed.
            doubt = np.minimum(self.spread[pair], 0.3)[:, None, None] ** 2 * IDENTITY + measured.covariance[rows]
            contradicts = dot(error, rotate(np.linalg.inv(doubt), error)) > _CONTRADICTION
            is_stray = heard[rows] & (self.age[pair] < _NEW_EVENT_SECONDS) & ~self._doubted[pair]
            self._doubted[pair], keep[rows] = contradicts, ~(contradicts & (watched[rows] | is_stray))
            afresh, overruled = np.zeros_like(self.known), contradicts & keep[rows]
            afresh[agent[overruled], stimulus[overruled]] = True
            self._forget(*np.nonzero(afresh))
        return measured if keep.all() else select(measured, keep)

    def _note(self, now: float, percepts: Percepts) -> None:
        channel = percepts.agent, percepts.stimulus, percepts.sense
        self.began_at[channel] = np.where(
            now - self.sensed_at[channel] > _NEW_EVENT_SECONDS, now, self.began_at[channel]
        )
        self.sensed_at[channel] = now
        heard = percepts.sense == Sense.HEARING
        sized = percepts.agent[~heard], percepts.stimulus[~heard]
        old, new = self.half_size[sized], percepts.half_size[~heard]
        self.half_size[sized] = np.where(
            np.abs(new - old) < _RESIZED_SHARE * old, old + (new - old) * _SIZE_CORRECTION_SHARE, new
        )
        felt, hand = percepts.held.nonzero()
        self.held[percepts.agent[felt], hand] = percepts.stimulus[felt]
        self.heard_from[percepts.agent[heard], percepts.stimulus[heard]] = percepts.position[heard]

    def _forget(self, agent: Ints, stimulus: Ints) -> None:
        self.trackers.forget(agent, stimulus)
        self.known[agent, stimulus] = self.moving[agent, stimulus] = False
        self.velocity[agent, stimulus] = 0.0

    def _extrapolate(self, now: float) -> None:
        # Between glimpses a belief coasts, which saves asking the predictor.
        self.position += self.velocity * THOUGHT
        glimpse_due = (round(now / THOUGHT) - self._delay) % self._stride == 0
        pair = agent, stimulus = (self.known & (glimpse_due[:, None] | (self.age == 0))).nonzero()
        if not len(agent):
            return
        forecast = self.trackers.forecast(agent, stimulus, np.full((len(agent), 1), now))
        self.position[pair], self.velocity[pair] = forecast.position[:, 0], forecast.velocity[:, 0]
        self.spread[pair] = np.sqrt(np.einsum("nii->n", forecast.covariance[:, 0]) / 3)
        self.moving[pair] = self._judge_motion(now, pair, forecast)
        # A sound has no size, and so fills no voxels.
        fresh = (self.sensed_at[..., Sense.VISION] == now) | (self.sensed_at[..., Sense.TOUCH] == now)
        pair = np.nonzero(fresh & self.known)
        self.map.insert(pair[0], pair[1], self.position[pair], self.half_size[pair])

    def _judge_motion(self, now: float, pair: tuple[Ints, Ints], forecast: Forecast) -> Bools:
        velocity, pace = forecast.velocity[:, 0], self._pace[pair[0]]
        speed = length(velocity)
        spread = np.sqrt(np.abs(dot(velocity, rotate(forecast.covariance[:, 0], velocity)))) / (speed + TINY)
        noise = spread * (
            _NOISE_SPREADS_PER_SECOND + _NEW_OBJECT_NOISE_SPREADS / (now - self.known_since[pair] + THOUGHT)
        )
        return speed > np.where(self.moving[pair], _STOPS_MOVING_SPEED * pace, _STARTS_MOVING_SPEED * pace + noise)
