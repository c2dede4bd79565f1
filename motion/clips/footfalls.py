"""When each foot of a clip is on the ground, and how the clip travels. In the body's own units; F counts frames."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, arctan2, direction_of, dot, heading_of, length, rotate, turn_matrix, unit
from ..body.legs import Soles
from ..body.skeleton import FEET, Body, Pose

RUNNING_SPEED = 2.0
_FLOOR_WINDOW_TIME = 0.8  # To each side. Some foot comes down within it.
_FLOOR_PERCENTILE = 15
_LOW_HEIGHT = 0.03
_LOW_HEIGHT_PER_SPEED = 0.006  # A keyed run may barely touch.
_LEAST_BELT_SPEED = 0.15
_BELT_SMOOTHING_TIME = 0.3
_TRAVEL_SMOOTHING_TIME = 0.2
# A low foot is down while it is no faster than this, and so much of the body's speed.
_CREEPING_SPEED = 0.22
_CREEPING_SHARE = 0.4
_LEAST_SWING_TIME = 0.12
_PRINT_RADIUS = 0.03
_BEARING_RADIUS = 0.08  # For the one foot that a walker has down.
_PRINT_TIME = 0.8  # Over which a print is averaged, since feet creep.
# A foot that gains less than all of these has only rocked.
_LEAST_STEP = 0.06
_LEAST_STEP_RADIANS = 0.35
_LEAST_STEP_HEIGHT = 0.05


@dataclass(frozen=True)
class Footfalls:
    """Pairs are left then right. A clip that walks in place has been given the travel that its feet imply."""

    place: Floats  # (F, 2, 2) As `FOOT_TARGET`.
    lift: Floats  # (F, 2) Likewise, above the floor.
    yaw: Floats  # (F, 2) Radians.
    pitch: Floats  # (F, 2) Degrees, as `HEEL`.
    is_down: Bools  # (F, 2)
    floor: Floats  # (F,)
    travel: Floats  # (F, 2) What was added.

    @classmethod
    def of(cls, poses: Pose, body: Body, scale: float, fps: float, pelvis: Floats, loops: bool) -> "Footfalls":
        """`pelvis` (F, 2) is on the ground plan, and `fps` in the body's own time."""
        soles = Soles(body)
        point, yaw, pitch = _prints(poses, soles)
        point, height = point / scale, (point[..., 2] - soles.on_tips(np.radians(pitch))) / scale
        floor = _floor(height.min(axis=1), fps, loops)
        height, velocity = height - floor[:, None], np.diff(point[..., :2], axis=0) * fps
        belt = _belt(height, velocity, np.abs(np.diff(pitch, axis=0)), pelvis, fps, loops)
        going = smoothed(np.gradient(pelvis, axis=0) * fps - belt, _TRAVEL_SMOOTHING_TIME * fps)
        slip = velocity - belt[1:, None]
        if belt.any():
            # Keyed feet often skid back as they land or push, and are down all the same.
            onward = unit(-belt)[1:, None]
            slip -= onward * np.minimum(dot(slip, onward), 0.0)[..., None]
        speed = length(going)[:, None]
        is_down = height < _LOW_HEIGHT + _LOW_HEIGHT_PER_SPEED * speed
        slips = np.pad(length(slip), ((1, 1), (0, 0)), "edge")
        is_down &= np.minimum(slips[1:], slips[:-1]) < _CREEPING_SPEED + _CREEPING_SHARE * speed
        travel = -np.cumsum(belt, axis=0) / fps
        place = point[..., :2] + travel[:, None]
        for side in range(2):
            _keep_whole_steps(is_down[:, side], place[:, side], yaw[:, side], height[:, side], fps)
        # A foot that skids onto its print, or is dragged off it, is not down.
        drift = np.column_stack([_drift(is_down[:, side], place[:, side], fps) for side in range(2)])
        is_down &= drift < np.where((drift <= drift[:, ::-1]) & (speed < RUNNING_SPEED), _BEARING_RADIUS, _PRINT_RADIUS)
        for side in range(2):
            _lengthen_touches(is_down[:, side], height[:, side])
        if len(bearing := np.flatnonzero(is_down.any(axis=1))):
            level = np.where(is_down, height, np.inf).min(axis=1)[bearing] + floor[bearing]
            level = np.interp(np.arange(len(floor)), bearing, level)
            floor = np.full(len(floor), np.median(level)) if loops else smoothed(level, _FLOOR_WINDOW_TIME * fps)
        return cls(place, point[..., 2] - floor[:, None], yaw, pitch, is_down, floor, travel)


def smoothed(values: Floats, frames: float) -> Floats:
    """Along the first axis, by a Gaussian of that deviation. A steady change goes on past the ends."""
    reach = int(3 * frames) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / frames) ** 2)
    padded = np.pad(values.reshape(len(values), -1), ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    return np.array([np.convolve(one, kernel / kernel.sum(), "valid") for one in padded.T]).T.reshape(values.shape)


def runs_of(flags: Bools) -> Iterator[tuple[int, int]]:
    """The start and end of each unbroken run that is true."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def _prints(poses: Pose, soles: Soles) -> tuple[Floats, Floats, Floats]:
    """The place (F, 2, 3) in metres, yaw and pitch from which the solver would make these feet."""
    foot = poses.rotation[:, FEET] @ soles.square.swapaxes(-1, -2)
    yaw = np.unwrap(heading_of(foot[..., 0]) + np.pi / 2, axis=0)
    pitch = np.degrees(np.unwrap(arctan2(-foot[..., 2, 1], dot(foot[..., :2, 1], direction_of(yaw))), axis=0))
    angles = np.stack([np.degrees(yaw), 0 * yaw, pitch], axis=-1)
    flat, pivot = turn_matrix(angles * (1.0, 0.0, 0.0)), soles.pivot(pitch)
    rolled = rotate(flat, pivot - soles.toe * UP) - rotate(turn_matrix(angles), pivot)
    return poses.position[:, FEET] - rolled, yaw, pitch


def _floor(lowest: Floats, fps: float, loops: bool) -> Floats:
    """(F,) A capture's floor may be at any height, and need not be level."""
    if loops:
        return np.full(len(lowest), np.percentile(lowest, _FLOOR_PERCENTILE))
    reach = round(_FLOOR_WINDOW_TIME * fps)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(lowest, reach, "reflect"), 2 * reach + 1)
    return smoothed(np.percentile(windows, _FLOOR_PERCENTILE, axis=1), _TRAVEL_SMOOTHING_TIME * fps)


def _belt(height: Floats, velocity: Floats, roll: Floats, pelvis: Floats, fps: float, loops: bool) -> Floats:
    """(F, 2) The velocity of the ground under a clip that walks in place, and zero under any other.

    Keyed feet are truest to it where they `roll` least.
    """
    frames, feet = (np.maximum(height[1:], height[:-1]) < _LOW_HEIGHT).nonzero()
    if not len(frames):
        return np.zeros((len(height), 2))
    is_flat = roll[frames, feet] <= np.median(roll[frames, feet])
    belt = np.median(velocity[frames, feet][is_flat], axis=0)
    own_speed = length(np.diff(smoothed(pelvis, _BELT_SMOOTHING_TIME * fps), axis=0)).mean() * fps
    is_moving = length(belt) > max(_LEAST_BELT_SPEED, own_speed)
    if loops or not is_moving:
        return np.tile(belt * is_moving, (len(height), 1))
    lowest = height[frames, feet] <= height[frames, 1 - feet]
    filled = [np.interp(np.arange(len(height)), frames[lowest], one) for one in velocity[frames, feet][lowest].T]
    return smoothed(np.column_stack(filled), _BELT_SMOOTHING_TIME * fps)


def _keep_whole_steps(is_down: Bools, place: Floats, yaw: Floats, height: Floats, fps: float) -> None:
    for start, end in list(runs_of(~is_down)):
        if start and end < len(is_down):
            goes = length(place[end] - place[start - 1]) > _LEAST_STEP or height[start:end].max() > _LEAST_STEP_HEIGHT
            turns = abs(yaw[end] - yaw[start - 1]) > _LEAST_STEP_RADIANS
            is_down[start:end] = end - start + 1 < _LEAST_SWING_TIME * fps or not (goes or turns)


def _drift(is_down: Bools, place: Floats, fps: float) -> Floats:
    """(F,) How far one foot is from its print before it has come to that, and after it has left. Aloft, infinite."""
    drift, window = np.where(is_down, 0.0, np.inf), round(_PRINT_TIME * fps)
    for start, end in runs_of(is_down):
        stance = place[start:end]
        coming, going = (length(stance - np.median(one, axis=0)) for one in (stance[:window], stance[-window:]))
        drift[start:end] = np.maximum(np.minimum.accumulate(coming), np.minimum.accumulate(going[::-1])[::-1])
        drift[start:end] -= drift[start:end].min()
    return drift


def _lengthen_touches(is_down: Bools, height: Floats) -> None:
    """A contact lasts from one frame to another."""
    for start, end in list(runs_of(is_down)):
        if end - start == 1 and start and end < len(is_down):
            is_down[end if height[end] < height[start - 1] else start - 1] = True
