"""Sight: one eye, which reports the cell of the vision space that holds each object."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ...basics.noise import name_key
from .percepts import DelayLine, Percepts, Sense, thoughts_in
from .pipeline import NO_SIGNAL, PASSED, Pipeline
from .sensor import Sensor, Tuning, gather
from .settings import VisionSettings
from .truth import Truth

if not cython.compiled:
    from math import floor, sqrt

    from ...basics.matrices import outer, scaled, widened
    from ...basics.noise import Key, address, normal_at
    from ...basics.rotations import elevation_of, frame_from, heading_of
    from ...basics.scalars import radians, square
    from ...basics.vectors import UP, Flag, Index, Vec, bool_at, float_at, int_at, mat_at, put, put_mat, put_vec, vec_at
    from .sensor import half_size_of, in_frame_of, noise_at
    from .vision_space import angular_radius, band_step, from_polar, locate, point, ring_width, to_polar

# Where the centre is hidden, so many rays go to the outline, evenly round the line of sight.
_OUTLINE_RAYS = 6
_OUTLINE_SHARE = 0.9
# Noise, in cells. Half a cell is enough to keep rounding to the cell from leaving a bias.
_DITHER = 0.5
_ERROR_IN_CELLS = sqrt(square(_DITHER) + 1 / 12)
# How much each dioptre away from the focal distance adds to the error.
_DEFOCUS = 0.5
# Of the way in which someone else is looking.
_LOOK_ERROR = radians(4)
_NEAREST = 1e-3  # m
_VISION = name_key("vision")
_LOOK = name_key("look")


class Vision:
    def __init__(self, settings: VisionSettings, pipeline: Pipeline, keys: Ints) -> None:
        self._settings = settings
        self._pipeline = pipeline
        self._keys = keys
        self._delay = thoughts_in(settings.vision_delay)
        self._stride = settings.glimpse_stride
        self.verdict = np.full(keys.shape, NO_SIGNAL, np.int8)

    def is_due(self, thought: Index) -> Flag:
        """Whether any agent glimpses now."""
        for agent in range(len(self._stride)):  # noqa: SIM110 - a generator would not compile to a C loop.
            if thought % int_at(self._stride, agent) == 0:
                return True
        return False

    def sense(self, thought: Index, eye: Sensor, truth: Truth, tuning: Tuning, line: DelayLine) -> None:
        settings, glimpsing = self._settings, (thought % self._stride == 0)[:, None]
        seen = gather(Sense.VISION, eye, truth.visible & glimpsing, truth, tuning)
        seen.checks = {
            "range": lambda: seen.distance - truth.radius <= (settings.vision_range * tuning.range_share)[:, None],
            "field_of_view": lambda: _showing_in_field(settings, eye, truth, seen.mask),
            "occlusion": lambda: _exposed(settings, eye, truth, seen.mask),
        }
        verdict = self._pipeline.run(seen)
        self.verdict = np.where(glimpsing, verdict, self.verdict)
        agents, stimuli = (verdict == PASSED).nonzero()
        if len(agents):
            percepts = Percepts.blank(Sense.VISION, agents, stimuli, thought * THOUGHT)
            for row in range(len(agents)):
                self._report(thought, eye, truth, tuning, percepts, row)
            line.send(percepts, thought + self._delay[agents])

    def _report(
        self, thought: Index, eye: Sensor, truth: Truth, tuning: Tuning, percepts: Percepts, row: Index
    ) -> None:
        agent, stimulus = int_at(percepts.agent, row), int_at(percepts.stimulus, row)
        key: Key = self._keys.item(agent, stimulus)
        local = in_frame_of(eye, agent, vec_at(truth.position, agent, stimulus))
        true_distance, attention = max(local.length(), _NEAREST), float_at(tuning.attention, agent)
        dioptres = min(abs(1 / true_distance - 1 / float_at(tuning.focal_distance, agent)), 2.0)
        blur = float_at(self._settings.vision_blur, agent) * (1 + _DEFOCUS * dioptres)
        eccentricity, bearing, distance = _cell_of(local, attention, blur, address(key, _VISION, thought))

        way = mat_at(eye.rotation, agent) * from_polar(eccentricity, bearing)
        across = square(_ERROR_IN_CELLS * ring_width(eccentricity, attention, blur) * distance)
        along = square(_ERROR_IN_CELLS * band_step(attention, blur) * distance)
        put_vec(vec_at(eye.position, agent) + way * distance, percepts.position, row)
        put_mat(widened(scaled(outer(way, way), along - across), across), percepts.covariance, row)
        # A thing fills the angle that it does, so an error of distance is one of size too.
        put_vec(half_size_of(truth, agent, stimulus) * (distance / true_distance), percepts.half_size, row)
        if truth.look is not None:
            look = vec_at(truth.look, stimulus)
            if look.length() > 0:
                put_vec((look + noise_at(address(key, _LOOK, thought), 3) * _LOOK_ERROR).unit(), percepts.look, row)


@cython.cfunc
def _cell_of(local: Vec, attention: float, blur: float, draw: Key) -> tuple[float, float, float]:
    """The eccentricity, bearing and distance of the middle of the cell in which a point seems to be."""
    eccentricity, _ = to_polar(local)
    blurred = local.unit() + noise_at(draw, 4) * (_DITHER * ring_width(eccentricity, attention, blur))
    eccentricity, bearing = to_polar(blurred)
    ring, sector, band = locate(eccentricity, bearing, max(local.length(), _NEAREST), attention, blur)
    band += _DITHER * normal_at(draw, 3, 4)
    return point(floor(ring) + 0.5, floor(sector) + 0.5, floor(band) + 0.5, attention, blur)


def in_field(settings: VisionSettings, agent: Index, local: Vec, edge: float) -> Flag:
    """Whether a thing at that place in the eye's frame, with that angular radius, shows in the field."""
    if abs(heading_of(local)) - edge > float_at(settings.field_width, agent) / 2:
        return False
    return abs(elevation_of(local)) - edge <= float_at(settings.field_height, agent) / 2


@cython.cfunc
def _showing_in_field(settings: VisionSettings, eye: Sensor, truth: Truth, mask: Bools) -> Bools:
    showing = mask.copy()
    stimuli: Index = mask.shape[1]
    for agent in range(len(mask)):
        for stimulus in range(stimuli):
            if bool_at(mask, agent, stimulus):
                local = in_frame_of(eye, agent, vec_at(truth.position, agent, stimulus))
                edge = angular_radius(float_at(truth.radius, agent, stimulus), local.length())
                put(in_field(settings, agent, local, edge), showing, agent, stimulus)
    return showing


@cython.cfunc
def _exposed(settings: VisionSettings, eye: Sensor, truth: Truth, mask: Bools) -> Bools:
    """(A, S) Whether the centre shows, or else enough of all the rays reach the outline."""
    exposed = mask.copy()
    agents, stimuli = mask.nonzero()
    (hidden,) = truth.blocked(eye.position[agents], truth.position[agents, stimuli], agents, stimuli).nonzero()
    if not len(hidden):
        return exposed
    rows = hidden.repeat(_OUTLINE_RAYS)
    agents, stimuli = agents[rows], stimuli[rows]
    blocked = truth.blocked(eye.position[agents], _outlines(eye, truth, agents, stimuli), agents, stimuli)
    for first in range(0, len(rows), _OUTLINE_RAYS):
        agent, reaching = int_at(agents, first), 0.0
        for ray in range(first, first + _OUTLINE_RAYS):
            reaching += not bool_at(blocked, ray)
        is_enough = reaching / (_OUTLINE_RAYS + 1) >= float_at(settings.least_exposure, agent)
        put(is_enough, exposed, agent, int_at(stimuli, first))
    return exposed


@cython.cfunc
def _outlines(eye: Sensor, truth: Truth, agents: Ints, stimuli: Ints) -> Floats:
    """(n, 3) Where each ray ends. Those to one outline are consecutive."""
    ends = np.empty((len(agents), 3))
    for ray in range(len(agents)):
        agent, stimulus = int_at(agents, ray), int_at(stimuli, ray)
        centre, axes = vec_at(truth.position, agent, stimulus), mat_at(truth.axes, agent, stimulus)
        bearing = radians(360) * (ray % _OUTLINE_RAYS + 0.5) / _OUTLINE_RAYS
        outward = frame_from(centre - vec_at(eye.position, agent), UP) * from_polar(radians(90), bearing)
        # The point of the object's ellipsoid that lies furthest that way.
        put_vec(centre + axes * axes.unrotate(outward).unit() * _OUTLINE_SHARE, ends, ray)
    return ends
