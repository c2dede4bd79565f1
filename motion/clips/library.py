"""The clips of a batch of bodies as one table of frames, and the search for the frame that best suits a body.

Motion matching (Clavet 2016; Holden 2020), with two departures. Speeds are compared by their logarithms, since a clip
is warped to the speed. And only frames with the same feet down compete, so no step is ever cut short.
Lengths and times are in the body's own units.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, concatenate, select
from ...basics.geometry import TINY, length
from ..body.build import Build
from ..body.skeleton import HANDS, JOINTS, PARENT, THIGHS, UPPER_ARMS, Body, bones_of
from .footfalls import RUNNING_SPEED, smoothed
from .frames import PATH_TIMES, PELVIS, Frames
from .retarget import UPPER_JOINTS, carried_over, upper_body
from .study import Study

# The columns of a shape. It begins with those of `Frames.trunk`.
TRUNK = slice(0, 8)
UPPER = slice(TRUNK.stop, TRUNK.stop + 3 * (UPPER_JOINTS.stop - UPPER_JOINTS.start))  # As `upper_body` gives it.
BONES = slice(UPPER.stop, UPPER.stop + 3 * JOINTS)  # As `bones_of` gives them, in the body's units.
GRIP = slice(BONES.stop, BONES.stop + 2)
SAY = slice(GRIP.stop, GRIP.stop + 4)  # From 0 to 1: whether it moves each arm and the fingers, and is the rig's own.
NO_FRAME = -1

_PROPORTION_DIGITS = 3
_LAST_TIME = 0.33  # Before a clip runs out, it is left.
_SHORTEST_RUN_TIME = 0.6  # Nor is one begun that has less to play.
_STRIDE_SMOOTHING_TIME = 0.45
# What a difference costs, for each unit.
_FOOT_WEIGHT = 2.0
_HAND_WEIGHT = 4.0
_SWING_WEIGHT = 2.5
_SPEED_WEIGHTS = np.array([2.2, 2.0, 1.5])  # Over each leg of the path.
_HEADING_WEIGHTS = np.array([1.6, 1.2, 0.8])
_SLOW_SPEED = 0.6  # Well under it speeds differ by their difference, and well over it by their ratio.
_CHANGE_COST = 0.3
_SWING_FACTOR = 1.3
_BEGUN_SHARE = 0.3  # Of a swing.

_WAY_PER_RADIAN = 0.2  # A turn counts as so much way.
_LEAST_EFFORT = 0.1
_WARP_RANGE = (0.3, 2.0)  # Of a clip's own speed.
_KEEPING_FACTOR = 1.15  # The clip that plays may be warped further.
# How far the wanted velocity may point from the clip's.
_ASIDE_SPEED = 0.2
_ASIDE_SHARE = 0.55
_SHUFFLING_SPEED = 0.4  # Up to it, a body may step by its own gait under a clip that stands.

_WALKING_SPEED_RANGE = (0.35, RUNNING_SPEED)
_STRAIGHT_RADIANS = 0.3
_USUAL_PACE_PERCENTILE = 65  # Of a take's walking, some of which starts and stops.


@dataclass(frozen=True)
class ClipSet:
    """The clips by which one agent stands, walks and runs."""

    studies: tuple[Study, ...]

    @property
    def pace(self) -> float:
        """The speed of its walk, or NaN if none goes forward. Of several loops, the first counts."""
        walks = [(study.loops, speeds) for study in self.studies if len(speeds := _walking_speeds(study))]
        looped = [speeds for loops, speeds in walks if loops]
        speeds = looped[0] if looped else np.concatenate([speeds for _, speeds in walks] or [np.array([np.nan])])
        return float(np.percentile(speeds, _USUAL_PACE_PERCENTILE))


@dataclass(frozen=True)
class Wish:
    """What a body is doing and means to do, in its own frame."""

    place: Floats  # (2, 2) Of its feet.
    swing: Floats  # (2,) As in `Frames`.
    path: Floats  # (3, 3) Likewise.
    hands: Floats  # As in the frame that it last played.


@dataclass
class _Rows:
    """What the library adds to `Frames`."""

    shape: Floats  # (F, k)
    centre: Floats  # (F, k) About which the shape swings in a stride.
    sag: Floats  # By which its stride lowers the pelvis, on legs that are bent alike.
    hands: Floats  # Their usual height above the pelvis, which tells a jog from a walk of the same speed.
    study: Ints
    number: Ints  # Of the frame in its clip.
    following: Ints  # The next frame, or itself if there is none.
    fps: Floats
    time_left: Floats


class Library:
    """It never changes. Bodies that have the same clips and the same proportions share their frames."""

    def __init__(self, sets: Sequence[ClipSet | None], body: Body) -> None:
        self.studies: list[Study] = []
        parts: list[tuple[Frames, _Rows]] = []
        spans: dict[tuple[ClipSet, bytes], range] = {}
        proportions = (body.rest / Build.of(body).scale[:, None, None]).round(_PROPORTION_DIGITS) + 0.0
        keys = [one and (one, proportions[row].tobytes()) for row, one in enumerate(sets)]
        for row, key in enumerate(keys):
            if key and key not in spans:
                first = count = sum(len(rows.fps) for _, rows in parts)
                for study in key[0].studies:
                    parts.append(_fitted(study, select(body, slice(row, row + 1)), len(parts), count))
                    self.studies.append(study)
                    count += len(study.is_usable)
                spans[key] = range(first, count)
        self.frames, self.rows = concatenate([one for one, _ in parts]), concatenate([one for _, one in parts])
        self._features = _features(self.frames.place[..., :2], self.frames.swing, self.frames.path, self.rows.hands)
        self._velocity, self.effort = _motion(self.frames.path)
        choices = {key: self._choices(np.array(span)) for key, span in spans.items()}
        self._choices_of = [key and choices[key] for key in keys]
        # For each body, the frame whose hands hang lowest. It begins in that manner.
        self.first: Ints = np.array([spans[key][self.rows.hands[spans[key]].argmin()] if key else 0 for key in keys])

    def __deepcopy__(self, memo: Any) -> "Library":
        return self

    def best(self, row: int, wish: Wish, playing: int) -> int:
        """The frame to play: `playing` itself, unless another is clearly better. `NO_FRAME` if none will do."""
        wanted, (velocity, effort) = _features(wish.place, wish.swing, wish.path, wish.hands), _motion(wish.path)
        best, least = NO_FRAME, np.inf
        goes_on = playing != NO_FRAME and self.rows.time_left[playing] > _LAST_TIME
        is_slow = length(velocity) < _SHUFFLING_SPEED
        # One who is stopping first finishes the step that its clip has begun.
        finishes = goes_on and is_slow and not self.frames.stands[playing]
        finishes = finishes and bool(_BEGUN_SHARE < wish.swing.min() < 1)
        if finishes or (goes_on and self._covers(playing, velocity, effort, _KEEPING_FACTOR)):
            best, least = playing, np.square(self._features[playing] - wanted).sum() - _CHANGE_COST
        if least <= 0:
            return best
        choices = self._choices_of[row]
        assert choices
        stepping, standing = choices[int((wish.swing >= 1) @ (1, 2))], choices[-1]
        for frames, features, squares in (stepping, standing) if is_slow and not finishes else (stepping,):
            costs = squares - 2 * (features @ wanted) + wanted @ wanted
            better = np.flatnonzero(costs < least)
            better = better[self._covers(frames[better], velocity, effort, 1.0)]
            if len(better := better[self._is_in_step(frames[better], wish.swing)]):
                at = better[costs[better].argmin()]
                best, least = int(frames[at]), costs[at]
        return best

    def staggered(self, frame: int, phase: float) -> int:
        """A loop that only stands is begun at a `phase` of each body's own, or a crowd would breathe as one."""
        study, first = self.studies[self.rows.study[frame]], frame - self.rows.number[frame]
        return int(first + phase * len(study.is_usable)) if study.loops and study.frames.stands.all() else frame

    def warp(self, frames: Ints, path: Floats) -> Floats:
        """(n,) How much faster than those frames the `path` (n, 3, 3) goes."""
        return _motion(path)[1] / self.effort[frames]

    def _covers(self, frames: Ints | int, velocity: Floats, effort: Floats, leeway: float) -> Bools:
        warp, speed = effort / self.effort[frames], length(velocity)
        aside = length(velocity - self._velocity[frames] * warp[..., None])
        steps = (warp > _WARP_RANGE[0] / leeway) & (warp < _WARP_RANGE[1] * leeway)
        steps &= aside < leeway * (_ASIDE_SPEED + _ASIDE_SHARE * speed)
        return np.where(self.frames.stands[frames], speed < _SHUFFLING_SPEED * leeway, steps)

    def _is_in_step(self, frames: Ints, swing: Floats) -> Bools:
        """A foot that is aloft must have about as much of its swing left."""
        ours, theirs = 1 - swing, 1 - self.frames.swing[frames]
        is_alike = (ours <= _SWING_FACTOR * theirs) & (theirs <= _SWING_FACTOR * ours)
        return is_alike.all(axis=1) | self.frames.stands[frames]

    def _choices(self, span: Ints) -> list[tuple[Ints, Floats, Floats]]:
        """The frames that step with neither foot down, the left, the right and both; and those that stand."""
        span = span[self.rows.time_left[span] > _SHORTEST_RUN_TIME]
        kind = np.where(self.frames.stands[span], 4, self.frames.is_down[span] @ (1, 2))
        groups = (span[kind == one] for one in range(5))
        return [(one, self._features[one], np.square(self._features[one]).sum(axis=1)) for one in groups]


def _fitted(study: Study, body: Body, number: int, first: int) -> tuple[Frames, _Rows]:
    """A study's frames for that one body. They will be the library's from `first` on."""
    count, poses = len(study.is_usable), study.poses
    frames = select(study.frames, np.arange(count))
    build, made_for = Build.of(body), Build.of(study.body)
    wider = (build.hip - made_for.hip) * (-1.0, 1.0)
    frames.place[..., 0] += wider
    frames.target[..., 0] += wider
    rest = body.rest - body.rest[:, PARENT]
    parts = (
        frames.trunk,
        upper_body(poses if study.is_own else carried_over(poses, study.body, body)),
        (bones_of(poses) if study.is_own else rest.repeat(count, axis=0)) / build.scale,
        poses.grip * (not study.is_own),
        np.tile([*study.clip.moves[UPPER_ARMS], poses.grip.any(), study.is_own], (count, 1)),
    )
    shape = np.column_stack([one.reshape(count, -1) for one in parts]).astype(np.float32)
    index, centre = np.arange(count), _usual(shape, study).astype(np.float32)
    if study.loops:
        following, time_left = np.roll(index, -1), index + np.inf
    else:
        following = np.minimum(index + 1, count - 1)
        ends = np.flatnonzero(np.append(~study.is_usable[:-1], True))
        time_left = (ends[np.searchsorted(ends, index)] - index) / study.fps
    spread = _usual(np.square(frames.place[..., 1] * frames.is_down).sum(axis=1), study)
    sag = spread / max(frames.is_down.sum(axis=1).mean(), TINY) / (2 * centre[:, PELVIS.stop - 1])
    hands = _usual((poses.position[:, HANDS, 2] - poses.position[:, THIGHS, 2]).mean(axis=1), study)
    numbers, fps = np.full(count, number), np.full(count, study.fps)
    rows = _Rows(shape, centre, sag, hands / made_for.scale, numbers, index, following + first, fps, time_left)
    return frames, rows


def _usual(values: Floats, study: Study) -> Floats:
    """For each frame: their mean over the stride about it."""
    if study.loops:
        return values.mean(axis=0, keepdims=True).repeat(len(values), axis=0)
    return smoothed(values, _STRIDE_SMOOTHING_TIME * study.fps)


def _features(place: Floats, swing: Floats, path: Floats, hands: Floats) -> Floats:
    """(..., 16)"""
    legs = np.diff(path[..., :2], axis=-2, prepend=0.0) / np.diff(PATH_TIMES, prepend=0.0)[:, None]
    speed = np.maximum(length(legs), TINY)
    legs = legs * (np.log1p(speed / _SLOW_SPEED) / speed * _SPEED_WEIGHTS)[..., None]
    flat = (one.reshape(*swing.shape[:-1], -1) for one in (_FOOT_WEIGHT * place, legs, _HAND_WEIGHT * hands))
    return np.concatenate([*flat, _SWING_WEIGHT * swing, _HEADING_WEIGHTS * path[..., 2]], axis=-1)


def _motion(path: Floats) -> tuple[Floats, Floats]:
    """The velocity over the first leg of each path, and how much it moves and turns."""
    first = path[..., 0, :] / PATH_TIMES[0]
    return first[..., :2], length(first[..., :2]) + _WAY_PER_RADIAN * np.abs(first[..., 2]) + _LEAST_EFFORT


def _walking_speeds(study: Study) -> Floats:
    across, along, turn = (study.frames.path[study.is_usable, -1] / PATH_TIMES[-1]).T
    walks = (along > _WALKING_SPEED_RANGE[0]) & (along < _WALKING_SPEED_RANGE[1])
    return along[walks & (np.abs(turn) < _STRAIGHT_RADIANS) & (np.abs(across) < _STRAIGHT_RADIANS * along)]
