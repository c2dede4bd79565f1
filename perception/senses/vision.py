"""Sight: one eye, which reports the cell of the vision space that holds each object."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ...basics.geometry import UP, frame_from, inverse, length, rotate, unit
from .percepts import DelayLine, Percepts, Sense, in_world, thoughts_in
from .pipeline import NO_SIGNAL, PASSED, Pipeline
from .sensor import Sensor, Tuning, gather
from .settings import VisionSettings
from .truth import Truth
from .vision_space import VisionSpace, angular_radius, from_polar, to_polar

# Where the centre is hidden, rays go to these points of the outline, in the frame of the line of sight.
_OUTLINE = from_polar(np.array(np.pi / 2), np.radians(np.arange(30, 390, 60)))
_OUTLINE_SHARE = 0.9
# Noise, in cells. Half a cell is enough to keep rounding to the cell from leaving a bias.
_DITHER = 0.5
_ERROR_IN_CELLS = np.sqrt(_DITHER**2 + 1 / 12)
# How much each dioptre away from the focal distance adds to the error.
_DEFOCUS = 0.5
# Of the way in which someone else is looking, in radians.
_LOOK_ERROR = np.radians(4)


class Vision:
    def __init__(self, settings: VisionSettings, pipeline: Pipeline, keys: Ints) -> None:
        self._settings = settings
        self._pipeline = pipeline
        self._keys = keys
        self._delay = thoughts_in(settings.vision_delay)
        self._stride = settings.glimpse_stride
        self.verdict = np.full(keys.shape, NO_SIGNAL, np.int8)

    def glimpsing(self, thought: int) -> Bools:
        return thought % self._stride == 0

    def sense(self, thought: int, eye: Sensor, truth: Truth, tuning: Tuning, line: DelayLine) -> None:
        settings, glimpsing = self._settings, self.glimpsing(thought)[:, None]
        if not np.count_nonzero(glimpsing):
            return
        seen, local = gather(Sense.VISION, eye, truth.visible & glimpsing, truth, tuning)
        edge = angular_radius(truth.radius, seen.distance)
        seen.checks = {
            "range": lambda: seen.distance - truth.radius <= (settings.vision_range * tuning.range_share)[:, None],
            "field_of_view": lambda: in_field(settings, seen.azimuth, seen.elevation, edge),
            "occlusion": lambda: _exposure(eye, truth, seen.mask) >= settings.least_exposure[:, None],
        }
        self.verdict = np.where(glimpsing, self._pipeline.run(seen), self.verdict)
        agent, stimulus = (glimpsing & (self.verdict == PASSED)).nonzero()
        if not len(agent):
            return
        direction, distance, sideways, depth = self._measure(thought, agent, stimulus, local[agent, stimulus], tuning)
        position, covariance = in_world(
            eye.position[agent], rotate(eye.rotation[agent], direction), distance, sideways, depth
        )
        # A thing fills the angle that it does, so an error of distance is one of size too.
        scale = distance / np.maximum(seen.distance[agent, stimulus], 1e-3)
        more = {"half_size": length(truth.axes[agent, stimulus]) * scale[:, None]}
        if truth.look is not None:
            look, slip = (
                truth.look[stimulus],
                _LOOK_ERROR * noise.normal(self._keys[agent, stimulus], "look", thought, 3),
            )
            more["look"] = unit(look + slip) * look.any(axis=1, keepdims=True)
        time = np.full(len(agent), thought * THOUGHT)
        percepts = Percepts.by(Sense.VISION, agent, stimulus, time, position, covariance, **more)
        line.send(percepts, thought + self._delay[agent])

    def _measure(
        self, thought: int, agent: Ints, stimulus: Ints, local: Floats, tuning: Tuning
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """The direction and distance of each object's cell, and the errors to expect of them."""
        distance = np.maximum(length(local), 1e-3)
        defocus = 1 + _DEFOCUS * np.minimum(np.abs(1 / distance - 1 / tuning.focal_distance[agent]), 2.0)
        space = VisionSpace.at(tuning.attention[agent], self._settings.vision_blur[agent] * defocus)
        jitter = _DITHER * noise.normal(self._keys[agent, stimulus], "vision", thought, 4)
        blurred = unit(local) + jitter[:, :3] * space.ring_width(to_polar(local)[0])[:, None]
        ring, sector, band = space.locate(*to_polar(blurred), distance)
        cell = np.floor([ring, sector, band + jitter[:, 3]]) + 0.5
        eccentricity, bearing, distance = space.point(*cell)
        sideways, depth = space.ring_width(eccentricity), space.band_step * distance
        return from_polar(eccentricity, bearing), distance, _ERROR_IN_CELLS * sideways, _ERROR_IN_CELLS * depth


def in_field(settings: VisionSettings, azimuth: Floats, elevation: Floats, edge: Floats | float = 0.0) -> Bools:
    """(A, n) Whether things at those angles from the line of sight, with that angular radius, show in the field."""
    across = np.abs(azimuth) - edge <= settings.field_width[:, None] / 2
    return across & (np.abs(elevation) - edge <= settings.field_height[:, None] / 2)


def _exposure(eye: Sensor, truth: Truth, mask: Bools) -> Floats:
    """(A, S) 1 where the centre shows; otherwise the share of all rays that reach the outline."""
    exposure = np.ones(mask.shape)
    agent, stimulus = np.nonzero(mask)
    start, centre = eye.position[agent], truth.position[agent, stimulus]
    hidden = truth.blocked(start, centre, agent, stimulus)
    if hidden.any():
        agent, stimulus, start, centre = agent[hidden], stimulus[hidden], start[hidden], centre[hidden]
        around = _OUTLINE @ inverse(frame_from(centre - start, UP))
        axes = truth.axes[agent, stimulus]
        # The point of the object's ellipsoid that lies furthest in each direction.
        outline = centre[:, None] + _OUTLINE_SHARE * unit(around @ axes) @ inverse(axes)
        rays = len(_OUTLINE)
        blocked = truth.blocked(
            start.repeat(rays, 0), outline.reshape(-1, 3), agent.repeat(rays), stimulus.repeat(rays)
        )
        exposure[agent, stimulus] = (~blocked).reshape(-1, rays).sum(axis=1) / (rays + 1)
    return exposure
