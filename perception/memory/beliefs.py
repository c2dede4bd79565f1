"""Memory: one belief per object, fed by percepts, extrapolated while the object is hidden, and in time forgotten."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ...basics.settings import choice, number
from ..prediction.catalogue import PREDICTORS
from ..senses.percepts import Percepts, Sense, thoughts_in
from ..senses.settings import VisionSettings
from .cognitive_map import CognitiveMap
from .fusion import Measurements, fuse, synchronise
from .trackers import Trackers

if not cython.compiled:
    from math import sqrt

    from ...basics.matrices import inverted, trace, widened
    from ...basics.scalars import lerp, square
    from ...basics.vectors import (
        TINY,
        Flag,
        Index,
        Mat,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_vec,
        vec_at,
    )
    from .cognitive_map import insert, surface_under

VISION, HEARING, TOUCH = Sense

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
# In metres. A belief that rests on sound alone is too vague to contradict anything, unless its spread is cut to this.
_VAGUEST_SPREAD = 0.3
# What lies so many metres under a surface is not going to bounce on it.
_CLEARLY_BELOW = 0.1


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
        shape: tuple[int, ...] = (len(size), stimuli)
        self._span = settings.memory_span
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
        self.surprise.fill(0.0)
        self.held = np.full_like(self.held, -1)
        if percepts is not None:
            self._take_in(now, percepts, ground)
        agents, stimuli = self._grow_older(now).nonzero()
        # Between glimpses a belief coasts, which saves asking the predictor.
        self.position += self.velocity * THOUGHT
        if len(agents):
            forecast = self.trackers.forecast(agents, stimuli, np.full((len(agents), 1), now))
            for row in range(len(agents)):
                position, velocity = vec_at(forecast.position, row, 0), vec_at(forecast.velocity, row, 0)
                covariance = mat_at(forecast.covariance, row, 0)
                self._believe(now, int_at(agents, row), int_at(stimuli, row), position, velocity, covariance)

    def in_sight(self, now: float) -> Bools:
        return now - self.sensed_at[..., VISION] < OUT_OF_SIGHT_SECONDS

    def _take_in(self, now: float, percepts: Percepts, ground: Floats) -> None:
        # Sight is the slowest sense that reports often, so all percepts are brought to its time.
        time = now - self._lag
        measured = synchronise(percepts, time, self.velocity)
        fused = fuse(measured, self._settle_contradictions(now, measured, percepts.sense), self.known.shape)
        self._note(now, percepts)
        agents, stimuli = fused.agent, fused.stimulus
        floors = np.empty(len(agents))
        for row in range(len(agents)):
            agent, stimulus, position = int_at(agents, row), int_at(stimuli, row), vec_at(fused.position, row)
            surface = surface_under(self.map, agent, stimulus, position, float_at(ground, agent))
            half_height = float_at(self.half_size, agent, stimulus, 2)
            put(surface + half_height, self.floor, agent, stimulus)
            put(surface + half_height if position.z > surface - half_height - _CLEARLY_BELOW else nan, floors, row)
            put_vec(position, self.perceived, agent, stimulus)
            if not bool_at(self.known, agent, stimulus):
                put(now, self.known_since, agent, stimulus)
                put(True, self.known, agent, stimulus)
        surprise = self.trackers.observe(agents, stimuli, time[agents], fused.position, fused.covariance, floors)
        self.surprise[agents, stimuli] = surprise

    def _settle_contradictions(self, now: float, measured: Measurements, sense: Ints) -> Bools:
        """Which to keep. Sight overrules a sound that disagrees with it. Out of sight, a percept overrules the memory.

        Ears now and then swap front and back, so it takes two reports of a sound to overrule a fresh belief.
        """
        kept, doubted, overruled = np.empty(len(sense), bool), self._doubted.copy(), []
        for row in range(len(sense)):
            agent, stimulus = int_at(measured.agent, row), int_at(measured.stimulus, row)
            watched, heard = is_in_sight(self.sensed_at, now, agent, stimulus), int_at(sense, row) == HEARING
            put(True, kept, row)
            if not bool_at(self.known, agent, stimulus) or (watched and not heard):
                continue
            contradicts = self._contradicts(agent, stimulus, measured, row)
            put(contradicts, self._doubted, agent, stimulus)
            if contradicts:
                is_fresh = float_at(self.age, agent, stimulus) < _NEW_EVENT_SECONDS
                if watched or (heard and is_fresh and not bool_at(doubted, agent, stimulus)):
                    put(False, kept, row)
                else:
                    overruled.append((agent, stimulus))
        if overruled:
            self._forget(overruled)
        return kept

    def _contradicts(self, agent: Index, stimulus: Index, measured: Measurements, row: Index) -> Flag:
        back = vec_at(self.velocity, agent, stimulus) * (float_at(self._lag, agent) - THOUGHT)
        error = vec_at(measured.position, row) - (vec_at(self.position, agent, stimulus) - back)
        spread = min(float_at(self.spread, agent, stimulus), _VAGUEST_SPREAD)
        return error.dot(inverted(widened(mat_at(measured.covariance, row), square(spread))) * error) > _CONTRADICTION

    def _note(self, now: float, percepts: Percepts) -> None:
        sizes = self.half_size[percepts.agent, percepts.stimulus]
        for row in range(len(sizes)):
            agent, stimulus = int_at(percepts.agent, row), int_at(percepts.stimulus, row)
            sense = int_at(percepts.sense, row)
            if now - float_at(self.sensed_at, agent, stimulus, sense) > _NEW_EVENT_SECONDS:
                put(now, self.began_at, agent, stimulus, sense)
            put(now, self.sensed_at, agent, stimulus, sense)
            if sense == HEARING:
                put_vec(vec_at(percepts.position, row), self.heard_from, agent, stimulus)
                continue
            old, new = vec_at(sizes, row), vec_at(percepts.half_size, row)
            half_size = Vec(_resized(old.x, new.x), _resized(old.y, new.y), _resized(old.z, new.z))
            put_vec(half_size, self.half_size, agent, stimulus)
            for hand in range(2):
                if bool_at(percepts.held, row, hand):
                    put(stimulus, self.held, agent, hand)

    def _forget(self, pairs: Sequence[tuple[int, int]]) -> None:
        agent, stimulus = np.array(pairs).T
        self.trackers.forget(agent, stimulus)
        self.known[agent, stimulus] = self.moving[agent, stimulus] = False
        self.velocity[agent, stimulus] = 0.0

    def _grow_older(self, now: float) -> Bools:
        """Forget what has faded. Returns the pairs (A, S) about which the predictor is to be asked."""
        known, sensed_at, faded = self.known, self.sensed_at, []
        ages, due = np.empty(known.shape), np.zeros(known.shape, bool)
        thought: Index = int(now / THOUGHT + 0.5)
        stimuli: Index = known.shape[1]
        for agent in range(len(known)):
            is_glimpse_due = (thought - int_at(self._delay, agent)) % int_at(self._stride, agent) == 0
            for stimulus in range(stimuli):
                by_sense = vec_at(sensed_at, agent, stimulus)
                age = now - max(by_sense.x, by_sense.y, by_sense.z)
                put(age, ages, agent, stimulus)
                if bool_at(known, agent, stimulus):
                    if age > float_at(self._span, agent):
                        faded.append((agent, stimulus))
                    elif is_glimpse_due or age == 0:
                        put(True, due, agent, stimulus)
        self.age = ages
        if faded:
            self._forget(faded)
        return due

    def _believe(
        self, now: float, agent: Index, stimulus: Index, position: Vec, velocity: Vec, covariance: Mat
    ) -> None:
        put_vec(position, self.position, agent, stimulus)
        put_vec(velocity, self.velocity, agent, stimulus)
        put(sqrt(abs(trace(covariance)) / 3), self.spread, agent, stimulus)
        speed, pace = velocity.length(), float_at(self._pace, agent)
        least = _STOPS_MOVING_SPEED * pace
        if not bool_at(self.moving, agent, stimulus):
            spread = sqrt(abs(velocity.dot(covariance * velocity))) / (speed + TINY)
            known_for = now - float_at(self.known_since, agent, stimulus) + THOUGHT
            noise = spread * (_NOISE_SPREADS_PER_SECOND + _NEW_OBJECT_NOISE_SPREADS / known_for)
            least = _STARTS_MOVING_SPEED * pace + noise
        put(speed > least, self.moving, agent, stimulus)
        # A sound has no size, and so fills no voxels.
        if (
            max(float_at(self.sensed_at, agent, stimulus, VISION), float_at(self.sensed_at, agent, stimulus, TOUCH))
            == now
        ):
            insert(self.map, agent, stimulus, position, vec_at(self.half_size, agent, stimulus))


def is_in_sight(sensed_at: Floats, now: float, agent: Index, stimulus: Index) -> Flag:
    return now - float_at(sensed_at, agent, stimulus, VISION) < OUT_OF_SIGHT_SECONDS


def radius_of(half_sizes: Floats, agent: Index, stimulus: Index) -> float:
    half_size = vec_at(half_sizes, agent, stimulus)
    return max(half_size.x, half_size.y, half_size.z)


@cython.cfunc
def _resized(old: float, new: float) -> float:
    return lerp(old, new, _SIZE_CORRECTION_SHARE) if abs(new - old) < _RESIZED_SHARE * old else new
