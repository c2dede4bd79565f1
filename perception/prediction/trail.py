"""Where each object has lately been, and two forecasts made from that alone: its mean course, and a repeat."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import TINY, dot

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

_AGES = np.arange(MARKS)
_NO_MATCH = 1e9


def _line_fits() -> Floats:
    """(k, 2, COURSE_MARKS) What turns k + 1 marks into the position and velocity of their least-squares line."""
    fits = np.zeros((COURSE_MARKS, 2, COURSE_MARKS))
    for count in range(1, COURSE_MARKS + 1):
        weight = (1 - _AGES[:count] / COURSE_MARKS) ** 0.25
        line = np.stack([weight, -BEAT * _AGES[:count] * weight], axis=1)
        fits[count - 1, :, :count] = np.linalg.pinv(line) * weight
    return fits


_LINE_FITS = _line_fits()


@dataclass
class Trail:
    """Estimates of position and velocity (2, 3) at a steady beat. Fields are (n,) unless they say otherwise."""

    time: Floats  # Of the newest mark.
    beats: Ints  # Since the first mark.
    marks: Floats  # (n, MARKS, 2, 3) Newest first.
    course: Floats  # (n, 2, 3) The straight line through the latest marks, at `time`.
    mismatch: Floats  # (n, MARKS) The recent mean square difference from the motion so many beats earlier.
    vigour: Floats  # The recent mean square speed.
    period: Floats  # Beats; the lag that matches best.
    least_mismatch: Floats

    @classmethod
    def starting(cls, time: Floats, estimate: Floats) -> "Trail":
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

    def extend(self, beats: Ints, time: Floats, estimate: Floats, span: Floats, previous: Floats) -> None:
        """Add marks for the `beats` that fell between the `previous` estimate and this one, `span` seconds later."""
        self.time, self.beats = self.time + beats * BEAT, self.beats + beats
        fresh = min(beats.max(), MARKS)
        back = ((time - self.time)[:, None] + _AGES[:fresh] * BEAT) / (span[:, None] + TINY)
        between = estimate[:, None] + (previous - estimate)[:, None] * back[..., None, None]
        source = np.where(beats[:, None] > _AGES, _AGES, _AGES + fresh - beats[:, None])
        self.marks = np.concatenate([between, self.marks], axis=1)[np.arange(len(beats))[:, None], source]
        self.course = _LINE_FITS[np.minimum(self.beats, COURSE_MARKS - 1)] @ self.marks[:, :COURSE_MARKS, 0]
        self._find_period(beats)

    def _find_period(self, beats: Ints) -> None:
        apart = (self.marks - self.marks[:, :1]).reshape(-1, MARKS, 6)
        mismatch = apart**2 @ np.square([MATCH_PLACE, MATCH_PLACE, MATCH_HEIGHT, 1, 1, 1])
        gain = -np.expm1(-beats * BEAT / MATCH_MEMORY)
        self.mismatch += gain[:, None] * (mismatch - self.mismatch)
        self.vigour += gain * (dot(self.marks[:, 0, 1], self.marks[:, 0, 1]) - self.vigour)
        # A parabola through each dip and its neighbours finds the period between beats.
        before, at, after = (self.mismatch[:, SHORTEST_PERIOD + shift : MARKS - 1 + shift] for shift in (-1, 0, 1))
        lags = _AGES[SHORTEST_PERIOD:-1]
        is_dip = (at <= before) & (at < after) & (lags < self.beats[:, None])
        offset = (before - after) / (2 * np.maximum(before + after - 2 * at, TINY))
        depth = np.where(is_dip, np.maximum(at - (before - after) * offset / 4, 0.0), _NO_MATCH)
        best = np.arange(len(beats)), depth.argmin(axis=1)
        self.period, self.least_mismatch = lags[best[1]] + (offset * is_dip)[best], depth[best]

    def forecast(self, tracks: Ints, time: Floats, estimate: Floats, span: Floats) -> tuple[Floats, Floats]:
        """The mean course and the repeat (n, H, 2, 2, 3), `span` (n, H) after the `estimate` made at `time`.

        Also returns how well each fits the present motion (n, 2), from 0 to 1.
        """
        since = (time - self.time[tracks])[:, None]
        course, period = self.course[tracks], self.period[tracks, None]
        paths = np.empty((*span.shape, 2, 2, 3))
        paths[:, :, 0] = course[:, None]
        paths[:, :, 0, 0] += course[:, None, 1] * (since + span)[..., None]

        # The repeat starts from the estimate, and moves as the object did one period earlier, lap after lap.
        laps, phase = np.divmod(np.maximum(np.concatenate([since, since + span], axis=1), 0.0) / BEAT, period)
        earlier = self._at(tracks, np.concatenate([period, period - phase], axis=1))
        lap = self.marks[tracks, 0, 0] - earlier[:, 0, 0]
        earlier[:, 1:, 0] += laps[..., None] * lap[:, None]
        paths[:, :, 1] = earlier[:, 2:]
        paths[:, :, 1, 0] += (estimate[:, 0] - earlier[:, 1, 0])[:, None]

        off_course, off_repeat = estimate[:, 1] - course[:, 1], estimate[:, 1] - earlier[:, 1, 1]
        mismatch = self.least_mismatch[tracks] + dot(off_repeat, off_repeat) * MATCH_NOW + MATCH_SLOW**2
        misfit = np.empty((len(tracks), 2))
        misfit[:, 0] = dot(off_course, off_course) / COURSE_TOLERANCE**2
        misfit[:, 0] += (COURSE_WAIT / (self.beats[tracks] + TINY)) ** 2
        misfit[:, 1] = mismatch / (MATCH_TOLERANCE * self.vigour[tracks] + TINY)
        return paths, 1 / (1 + misfit**2)

    def _at(self, tracks: Ints, age: Floats) -> Floats:
        """(n, k, 2, 3) Interpolated so many beats (n, k) before the newest mark."""
        whole = age.astype(int)
        newer, older = self.marks[tracks[:, None], whole], self.marks[tracks[:, None], whole + 1]
        return newer + (older - newer) * (age - whole)[..., None, None]
