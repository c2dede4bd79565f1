"""What a take keeps of the agents' minds at each frame, for overlays, the panel and export."""

from dataclasses import dataclass, fields, replace
from operator import attrgetter

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, shared
from ...basics.clock import THOUGHT, TICKS_PER_THOUGHT
from ...motion.body.skeleton import Joint
from ...motion.gaze.gaze import eye_of
from ...perception.senses.percepts import Sense
from ...perception.senses.sensor import radii_of
from ..physics.contact import body_points
from ..simulation import Simulation


@dataclass(frozen=True)
class Record:
    """World space, metres and seconds. A counts agents and S stimuli."""

    known: Bools  # (A, S) Where false, the belief means nothing.
    belief: Floats  # (A, S, 3)
    velocity: Floats  # (A, S, 3)
    spread: Floats  # (A, S)
    sensed_at: Floats  # (A, S, 3) When each sense last reported it; -inf if never.
    attention: Floats  # (A, S)
    identified: Bools  # (A, S)
    moving: Bools  # (A, S)
    vision_verdict: Ints  # (A, S) See `senses.pipeline`.
    hearing_verdict: Ints  # (A, S)
    mapped: Bools  # (A, S)
    map_corners: Ints  # (A, S, 2, 3) In voxels.
    focus: Ints  # (A,) A stimulus, or -1.
    method: Ints  # (A,) Index into `prediction.catalogue.METHODS`, for the focus.
    path: Floats  # (A, H, 3) The focus at `path_cache.PATH_AHEAD`.
    path_spread: Floats  # (A, H)
    heard_from: Floats  # (A, 3) Where its latest sound seemed to be.
    attention_factor: Floats  # (A,)
    mean_attention: Floats  # (A,)
    distance_factor: Floats  # (A,)
    viable: Bools  # (A,)
    focal_distance: Floats  # (A,)
    activity: Ints  # (A,) Index into the take's `activities`.
    interception: Floats  # (A, 3) Or NaN.
    interception_time: Floats  # (A,) Or NaN.
    way: Floats  # (A, WAY_CORNERS, 3) The next corners of the way that it is on, and then NaN.
    loudness: Floats  # (S,) The truth: decibels at 1 m, or -inf.
    radius: Floats  # (S,) The truth: half of its longest side.
    eye: Floats  # (A, 3)
    eye_rotation: Floats  # (A, 3, 3) Between frames it is only nearly orthonormal.
    points: Floats  # (A, points, 3) See `contact.body_points`.

    @property
    def hips(self) -> Floats:
        return self.points[..., Joint.HIPS, :]


_fields_of = attrgetter(*(entry.name for entry in fields(Record)))


def record(simulation: Simulation, time: float, last: Record | None = None) -> Record:
    """The minds as they stand, with beliefs carried from the last thought to `time`. It shares arrays with `last`."""
    mind, cast = simulation.mind, simulation.acting.cast
    beliefs, attention, proprioception = mind.beliefs, mind.attention, mind.proprioception
    agents = np.arange(len(attention.focus))
    belief = beliefs.position + beliefs.velocity * (time - simulation.tick // TICKS_PER_THOUGHT * THOUGHT)
    path, path_spread = simulation.path_cache.paths(time, belief)
    (attentive,) = (attention.focus >= 0).nonzero()
    method = np.zeros(len(agents), np.int8)
    method[attentive] = beliefs.trackers.method(attentive, attention.focus[attentive])
    eye = eye_of(simulation.pose)
    full = Record(
        known=beliefs.known,
        belief=belief,
        velocity=beliefs.velocity,
        spread=beliefs.spread,
        sensed_at=beliefs.sensed_at,
        attention=attention.factor,
        identified=attention.identified,
        moving=beliefs.moving,
        vision_verdict=simulation.senses.vision.verdict,
        hearing_verdict=simulation.senses.hearing.verdict,
        mapped=beliefs.map.mapped,
        map_corners=beliefs.map.corners,
        focus=attention.focus,
        method=method,
        path=path,
        path_spread=path_spread,
        heard_from=beliefs.heard_from[agents, beliefs.sensed_at[..., Sense.HEARING].argmax(axis=1)],
        attention_factor=proprioception.attention_factor,
        mean_attention=proprioception.mean_attention,
        distance_factor=proprioception.distance_factor,
        viable=proprioception.viable,
        focal_distance=simulation.gaze.focal_distance,
        activity=cast.activity,
        interception=cast.interception,
        interception_time=cast.interception_time,
        way=simulation.acting.intent.way,
        loudness=simulation.world.loudness[0],
        radius=radii_of(simulation.sample.axes[:1])[0],
        eye=eye.position,
        eye_rotation=eye.rotation,
        points=body_points(simulation.setup.body, simulation.pose),
    )
    arrays = map(_compact, _fields_of(full))
    return Record(*(arrays if last is None else map(shared, arrays, _fields_of(last))))


def _compact(array: Floats) -> Floats:
    """A copy, in single precision."""
    return array.astype(np.float32 if array.dtype.kind == "f" else array.dtype)


def between(first: Record, second: Record, share: float) -> Record:
    """`first`, with what moves smoothly carried `share` of the way to `second`."""
    of_pair = share * (first.known & second.known)
    of_focus = share * (first.focus == second.focus)

    def mixed(name: str, weight: Floats) -> Floats:
        start: Floats = getattr(first, name)
        return start + (getattr(second, name) - start) * weight.reshape(
            weight.shape + (1,) * (start.ndim - weight.ndim)
        )

    return replace(
        first,
        **{name: mixed(name, of_pair) for name in ("belief", "velocity", "spread", "attention")},
        **{name: mixed(name, of_focus) for name in ("path", "path_spread", "attention_factor", "focal_distance")},
        **{name: mixed(name, np.array(share)) for name in ("eye", "eye_rotation", "points")},
    )
