"""Where each object has lately been, and two forecasts made from that alone: its mean course, and a repeat."""

from __future__ import annotations

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Floats, Ints

if not cython.compiled:
    from math import expm1, floor

    from ...basics.scalars import lerp, square
    from ...basics.vectors import TINY, ZERO, Flag, Index, Vec, float_at, int_at, put, put_vec, vec_at

BEAT = 0.1  # s between marks.
MARKS = 48

COURSE_MARKS = 12  # About one stride of a walk.
COURSE_WAIT = 2.7  # Beats before there is a course to speak of.
COURSE_TOLERANCE = 0.24  # m/s. The mean course is out of date once the velocity differs from it by more.

SHORTEST_PERIOD = 4  # Beats.
MATCH_MEMORY = 0.22  # s
MATCH_TOLERANCE = 0.3  # The mismatch of a fair repeat, as a share of the mean square speed.
MATCH_HEIGHT = 3.0  # 1/s, turns a difference in height into one in velocity.
MATCH_PLACE = 0.3  # 1/s, the same for level distance. It is low because a gait repeats while it travels.
MATCH_NOW = 0.19  # How much the present difference in velocity adds to the remembered mismatch.
MATCH_SLOW = 0.11  # m/s. Slower motion may be noise, and is never repeated.

_NO_MATCH = 1e9


def _line_fits() -> Floats:
    """(k, 2, COURSE_MARKS) What turns k + 1 marks into the position and velocity of their least-squares line."""
    fits = np.zeros((COURSE_MARKS, 2, COURSE_MARKS))
    for count in range(1, COURSE_MARKS + 1):
        ages = np.arange(count)
        weight = (1 - ages / COURSE_MARKS) ** 0.25
        line = np.stack([weight, -BEAT * ages * weight], axis=1)
        fits[count - 1, :, :count] = np.linalg.pinv(line) * weight
    return fits


_LINE_FITS = _line_fits()


@dataclass
class Trail:
    """Estimates of position and velocity (2, 3) at a steady beat. Fields are (n,) unless they say otherwise."""

    time: Floats  # Of the newest mark.
    beats: Ints  # Since the first mark.
    marks: Floats  # (n, MARKS, 2, 3) A ring, in which `beats` is the place of the newest.
    course: Floats  # (n, 2, 3) The straight line through the latest marks, at `time`.
    mismatch: Floats  # (n, MARKS) The recent mean square difference from the motion so many beats earlier.
    vigour: Floats  # The recent mean square speed.
    period: Floats  # Beats; the lag that matches best.
    least_mismatch: Floats

    @classmethod
    def starting(cls, time: Floats, estimate: Floats) -> Trail:
        count = len(time)
        return cls(
            time=time.copy(),
            beats=np.zeros(count, dtype=int),
            marks=np.repeat(estimate[:, None], MARKS, axis=1),
            course=estimate.copy(),
            mismatch=np.zeros((count, MARKS)),
            vigour=np.zeros(count),
            period=np.full(count, float(SHORTEST_PERIOD)),
            least_mismatch=np.full(count, _NO_MATCH),
        )


def extend(trail: Trail, track: Index, time: float, span: float, before: tuple[Vec, Vec], now: tuple[Vec, Vec]) -> Flag:
    """Mark the beats that fell between two estimates, the later at `time` and `span` after the other, if any did."""
    # The margin lets a measurement that falls on a beat count for it, however its time was rounded.
    beats: Index = int((time - float_at(trail.time, track)) / BEAT + 1e-3)
    if beats <= 0:
        return False
    newest, marked_at = int_at(trail.beats, track) + beats, float_at(trail.time, track) + beats * BEAT
    put(newest, trail.beats, track)
    put(marked_at, trail.time, track)
    for age in range(min(beats, MARKS)):
        position, velocity = _between(now, before, (time - marked_at + age * BEAT) / (span + TINY))
        put_vec(position, trail.marks, track, (newest - age) % MARKS, 0)
        put_vec(velocity, trail.marks, track, (newest - age) % MARKS, 1)
    _fit_course(trail, track)
    _compare_with_earlier(trail, track, -expm1(-beats * BEAT / MATCH_MEMORY))
    _find_period(trail, track)
    return True


def mark(trail: Trail, track: Index, age: Index) -> tuple[Vec, Vec]:
    """So many beats before the newest."""
    marks, place = trail.marks, (int_at(trail.beats, track) - age) % MARKS
    return vec_at(marks, track, place, 0), vec_at(marks, track, place, 1)


def on_course(trail: Trail, track: Index, time: float) -> tuple[Vec, Vec]:
    velocity = vec_at(trail.course, track, 1)
    return vec_at(trail.course, track, 0) + velocity * (time - float_at(trail.time, track)), velocity


def on_repeat(trail: Trail, track: Index, time: float) -> tuple[Vec, Vec]:
    """If from the newest mark on it moves as it did one period earlier, lap after lap."""
    beats, period = max(time - float_at(trail.time, track), 0.0) / BEAT, float_at(trail.period, track)
    laps = floor(beats / period)
    position, velocity = _at(trail, track, (laps + 1) * period - beats)
    if laps > 0:
        position += (mark(trail, track, 0)[0] - _at(trail, track, period)[0]) * laps
    return position, velocity


def course_fit(trail: Trail, track: Index, velocity: Vec) -> float:
    """From 0 to 1: how well the mean course fits the present velocity."""
    off, haste = velocity - vec_at(trail.course, track, 1), COURSE_WAIT / (int_at(trail.beats, track) + TINY)
    return 1 / (1 + square(off.dot(off) / square(COURSE_TOLERANCE) + square(haste)))


def repeat_fit(trail: Trail, track: Index, time: float, velocity: Vec) -> float:
    """The same for the repeat."""
    off = velocity - on_repeat(trail, track, time)[1]
    mismatch = float_at(trail.least_mismatch, track) + off.dot(off) * MATCH_NOW + square(MATCH_SLOW)
    return 1 / (1 + square(mismatch / (MATCH_TOLERANCE * float_at(trail.vigour, track) + TINY)))


@cython.cfunc
def _between(first: tuple[Vec, Vec], second: tuple[Vec, Vec], share: float) -> tuple[Vec, Vec]:
    return first[0] + (second[0] - first[0]) * share, first[1] + (second[1] - first[1]) * share


@cython.cfunc
def _at(trail: Trail, track: Index, age: float) -> tuple[Vec, Vec]:
    whole: Index = int(age)
    return _between(mark(trail, track, whole), mark(trail, track, whole + 1), age - whole)


@cython.cfunc
def _fit_course(trail: Trail, track: Index) -> None:
    position, velocity, oldest = ZERO, ZERO, min(int_at(trail.beats, track), COURSE_MARKS - 1)
    for age in range(oldest + 1):
        marked = mark(trail, track, age)[0]
        position += marked * float_at(_LINE_FITS, oldest, 0, age)
        velocity += marked * float_at(_LINE_FITS, oldest, 1, age)
    put_vec(position, trail.course, track, 0)
    put_vec(velocity, trail.course, track, 1)


@cython.cfunc
def _compare_with_earlier(trail: Trail, track: Index, gain: float) -> None:
    position, velocity = mark(trail, track, 0)
    put(lerp(float_at(trail.vigour, track), velocity.dot(velocity), gain), trail.vigour, track)
    mismatch, as_velocity = trail.mismatch, Vec(MATCH_PLACE, MATCH_PLACE, MATCH_HEIGHT)
    for age in range(MARKS):
        old_position, old_velocity = mark(trail, track, age)
        apart, off = (old_position - position).times(as_velocity), old_velocity - velocity
        put(lerp(float_at(mismatch, track, age), apart.dot(apart) + off.dot(off), gain), mismatch, track, age)


@cython.cfunc
def _find_period(trail: Trail, track: Index) -> None:
    """A parabola through each dip of the mismatch and its neighbours finds the period between beats."""
    period: float = SHORTEST_PERIOD
    least, mismatch = _NO_MATCH, trail.mismatch
    for lag in range(SHORTEST_PERIOD, min(int_at(trail.beats, track), MARKS - 1)):
        before, at = float_at(mismatch, track, lag - 1), float_at(mismatch, track, lag)
        after = float_at(mismatch, track, lag + 1)
        if before >= at < after:
            offset = (before - after) / (2 * max(before + after - 2 * at, TINY))
            depth = max(at - (before - after) * offset / 4, 0.0)
            if depth < least:
                period, least = lag + offset, depth
    put(period, trail.period, track)
    put(least, trail.least_mismatch, track)
