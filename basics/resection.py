"""Finds a camera from points that are marked in its picture.

It is a pinhole with square pixels and its axis through the picture's middle. The error in pixels is minimised by
Levenberg-Marquardt, from many starts at once, since a few points on a plane leave several minima.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from .arrays import Floats
from .errors import AvaError
from .geometry import UP, about, frame_from, length

FEWEST_MARKS = 4
# Shares of the picture's longer side: a careful mark's error, and the most by which marks may miss on average.
_MARK_ERROR_SHARE = 1 / 1920
_MOST_ERROR_SHARE = 1 / 300
_MOST_ERROR_FLOOR_PIXELS = 1.5
# And how far off a point above the marks may be drawn, for that careful error.
_MOST_DOUBT_SHARE = 1 / 50
_MOST_FOCAL_DOUBT = 0.3  # As a share of the focal length.
# Shares of the marks' spread in the world.
_PROBE_HEIGHT_SHARE = 0.25
_THIN_SHARE = 0.01
_SQUARE_ON_RADIANS = np.radians(6)
_START_TURNS_RADIANS = np.radians(np.arange(0, 360, 45))
_START_TILTS_RADIANS = np.radians([-80, -45, -12, 25])
_START_FOCAL_SHARES = (0.7, 2.5)
_FOCAL_RANGE_SHARES = (0.15, 60.0)
_STEPS = 60
_NUDGE = 1e-6
# A fit is as good as the best if its squared error is higher by no more than so many careful errors, squared.
_AS_GOOD = 9.0
_ADD_MARKS = "Add marks that are well apart, and one above the ground, such as the top of a post."


@dataclass(frozen=True)
class Pinhole:
    position: Floats  # (3,)
    rotation: Floats  # (3, 3) It looks along y, with z up.
    focal: float  # In pixels.
    error: float  # The root mean square by which it misses the marks, in pixels.


@dataclass(frozen=True)
class _Cameras:
    """Of points that are centred and have a spread of 1. Pictures are centred, have y up, and a longer side of 1."""

    rotation: Floats  # (k, 3, 3)
    # (k, 4) Where the points' middle is in the picture, and the logarithms of the scale there and of the focal length.
    values: Floats

    def local(self, points: Floats) -> Floats:
        """(k, n, 3) To the right, ahead and up, as shares of the distance to the points' middle."""
        middle = self.values[:, :2] / np.exp(self.values[:, 3:])
        nearness = np.exp(self.values[:, 2] - self.values[:, 3])[:, None, None]
        return points @ self.rotation * nearness + np.insert(middle, 1, 1.0, axis=1)[:, None]

    def picture(self, points: Floats) -> Floats:
        """(k, 2n) What is behind a camera lands far outside."""
        local = self.local(points)
        seen = local[..., ::2] / np.maximum(local[..., 1:2], _NUDGE) * np.exp(self.values[:, 3])[:, None, None]
        return seen.reshape(len(local), -1)

    @property
    def position(self) -> Floats:
        distance = np.exp(self.values[:, 3] - self.values[:, 2])[:, None]
        return -np.einsum("kij,kj->ki", self.rotation, self.local(np.zeros((1, 3)))[:, 0]) * distance

    def moved(self, steps: Floats) -> "_Cameras":
        """By (k, 7), or by (k, 6) to keep the focal length."""
        angle = np.maximum(length(steps[:, :3]), 1e-30)
        values = self.values + np.pad(np.clip(steps[:, 3:], -1, 1), ((0, 0), (0, 7 - steps.shape[1])))
        return _Cameras(self.rotation @ about(steps[:, :3] / angle[:, None], angle), values)

    def slopes(self, points: Floats, unknowns: int) -> Floats:
        """(k, 2n, unknowns)"""
        nudges = _NUDGE * np.eye(unknowns)[:, None].repeat(len(self.values), axis=1)
        here = self.picture(points)
        return np.stack([self.moved(nudge).picture(points) - here for nudge in nudges], axis=-1) / _NUDGE

    def rows(self, rows: Floats) -> "_Cameras":
        return _Cameras(self.rotation[rows], self.values[rows])


def resect(points: Floats, pixels: Floats, size: Sequence[int], names: Sequence[str], focal: float | None) -> Pinhole:
    """`pixels` (n, 2) count from the top left. `focal`, in pixels, is found unless it is given. The world has z up."""
    side = max(size)
    _check(points, pixels, size, names)
    middle, spread = points.mean(axis=0), float(np.sqrt(points.var(axis=0).sum()))
    world, seen = (points - middle) / spread, (pixels - np.divide(size, 2)) * (1, -1) / side
    known, most = focal and focal / side, max(_MOST_ERROR_SHARE, _MOST_ERROR_FLOOR_PIXELS / side)
    cameras, costs = _fits(world, seen, known)
    if _error(costs[0], len(world), known) > most:
        raise AvaError(_why_none_fits(world, seen, known, most, names))
    _check_settled(cameras.rows(costs < costs[0] + _AS_GOOD * _MARK_ERROR_SHARE**2), world, known)
    error = side * float(np.sqrt(costs[0] / len(world)))
    return Pinhole(
        middle + spread * cameras.position[0], cameras.rotation[0], side * np.exp(cameras.values[0, 3]), error
    )


def _check(points: Floats, pixels: Floats, size: Sequence[int], names: Sequence[str]) -> None:
    if len(points) < FEWEST_MARKS:
        raise AvaError(f"A camera needs at least {FEWEST_MARKS} marks, and there are {len(points)}. Mark more points.")
    for name, point, pixel in zip(names, points, pixels, strict=True):
        if not np.isfinite([*point, *pixel]).all():
            raise AvaError(f"{name} has a number that is not finite. Correct it, or leave it out.")
        if (pixel < 0).any() or (pixel > size).any():
            raise AvaError(
                f"{name} is at pixel ({pixel[0]:g}, {pixel[1]:g}), outside the picture of {size[0]}x{size[1]}. "
                "Count pixels from the top left, and check the size."
            )
    for one, other in combinations(range(len(points)), 2):
        is_same_point = np.allclose(points[one], points[other], 0, 1e-4 * np.ptp(points))
        if is_same_point or length(pixels[one] - pixels[other]) < _MARK_ERROR_SHARE * max(size) / 2:
            what = "point" if is_same_point else "pixel"
            raise AvaError(f"{names[other]} repeats the {what} of {names[one]}. Remove or correct one of them.")
    for where, places in (("the world", points), ("the picture", pixels)):
        extents = np.linalg.svd(places - places.mean(axis=0), compute_uv=False)
        if extents[1] < _THIN_SHARE * extents[0]:
            raise AvaError(f"The marks lie in a line in {where}, so they settle no camera. Add marks off that line.")


def _fits(world: Floats, seen: Floats, focal: float | None) -> tuple[_Cameras, Floats]:
    """The best first, with their squared errors. One that sees level ground from below has an infinite error."""
    starts = np.array(
        list(product(_START_TURNS_RADIANS, _START_TILTS_RADIANS, [focal] if focal else _START_FOCAL_SHARES))
    )
    turn, tilt, lens = starts.T
    ways = np.column_stack([np.cos(turn), np.sin(turn), np.tan(tilt)])
    scale = np.minimum(np.sqrt(seen.var(axis=0).sum()), lens / (2 * length(world).max()))
    values = np.column_stack([np.tile(seen.mean(axis=0), (len(ways), 1)), np.log(scale), np.log(lens)])
    cameras, unknowns = _Cameras(frame_from(ways, UP), values), 6 if focal else 7
    misses, damping = cameras.picture(world) - seen.ravel(), np.full(len(ways), 1e-2)
    for _ in range(_STEPS):
        slopes = cameras.slopes(world, unknowns)
        normal = slopes.swapaxes(1, 2) @ slopes
        normal += damping[:, None, None] * (normal + _NUDGE) * np.eye(unknowns)
        tried = cameras.moved(-np.linalg.solve(normal, slopes.swapaxes(1, 2) @ misses[..., None])[..., 0])
        if not focal:
            tried.values[:, 3] = np.clip(tried.values[:, 3], *np.log(_FOCAL_RANGE_SHARES))
        new = tried.picture(world) - seen.ravel()
        better = length(new) < length(misses)
        cameras.rotation[better], cameras.values[better] = tried.rotation[better], tried.values[better]
        misses[better], damping = new[better], np.clip(damping * np.where(better, 0.2, 6.0), 1e-9, 1e9)
    costs = length(misses) ** 2
    if np.ptp(world[:, 2]) < _THIN_SHARE:
        costs[cameras.position[:, 2] < 0] = np.inf
    # Far off, a plane looks the same from the other side and upside down, so such a camera needs to be clearly better.
    is_upturned = (cameras.rotation[:, 2, 2] < 0) & (cameras.rotation[:, 2, 1] > -np.cos(np.pi / 6))
    if costs[~is_upturned].min(initial=np.inf) < _MOST_ERROR_SHARE**2:
        costs[is_upturned] = np.inf
    order = np.argsort(costs)
    return cameras.rows(order), costs[order]


def _error(cost: float, marks: int, focal: float | None) -> float:
    """Of one mark, allowing for what the fit has absorbed."""
    return float(np.sqrt(cost / (2 * marks - (6 if focal else 7))))


def _why_none_fits(world: Floats, seen: Floats, focal: float | None, most: float, names: Sequence[str]) -> str:
    count = len(world)
    if _error(_fits(world, seen * (-1, 1), focal)[1][0], count, focal) <= most:
        return "The marks are mirrored. Check that left and right are not swapped, and that pixels count from the top."
    # With fewer, any that are left would fit.
    for_each = range(count) if count > FEWEST_MARKS + 1 else ()
    without = [_fits(np.delete(world, one, 0), np.delete(seen, one, 0), focal)[1][0] for one in for_each]
    if without and _error(min(without), count - 1, focal) <= most:
        return (
            f"The marks are inconsistent: one camera fits all but {names[int(np.argmin(without))]}. Correct that mark."
        )
    lens = ", and the focal length" * bool(focal)
    return f"The marks are inconsistent: no one camera sees them all so. Check that each is on its point{lens}."


def _check_settled(fitting: _Cameras, world: Floats, focal: float | None) -> None:
    """Each of those cameras fits the marks."""
    best, unknowns = fitting.rows(np.array([0])), 6 if focal else 7
    _, extents, axes = np.linalg.svd(world, full_matrices=False)
    _, strengths, ways = np.linalg.svd(best.slopes(world, unknowns)[0], full_matrices=False)
    # Each column is how far the unknowns may be off in one independent way.
    doubts = ways.T * _MARK_ERROR_SHARE / np.maximum(strengths, 1e-12)
    is_flat = extents[2] < _THIN_SHARE * extents[0]
    is_square_on = is_flat and abs(axes[2] @ best.rotation[0, :, 1]) > np.cos(_SQUARE_ON_RADIANS)
    if not focal and (is_square_on or length(doubts[-1]) > _MOST_FOCAL_DOUBT):
        cause = (
            "The camera looks straight at the plane of the marks" if is_square_on else "The marks show too little depth"
        )
        raise AvaError(
            f"{cause}, so its focal length cannot be told from its distance. "
            "Give the focal length, or add a mark off the others' plane, such as the top of a post."
        )
    probes = _PROBE_HEIGHT_SHARE * np.array([UP, axes[1], axes[2]])
    if length(best.slopes(probes, unknowns)[0] @ doubts).max() > _MOST_DOUBT_SHARE:
        raise AvaError(f"The marks are too close together, or too nearly in a line, to settle a camera. {_ADD_MARKS}")
    if np.ptp(fitting.picture(probes), axis=0).max() > _MOST_DOUBT_SHARE:
        raise AvaError(f"The marks fit more than one camera. {_ADD_MARKS}")
