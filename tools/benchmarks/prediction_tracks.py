"""Clean tracks to score predictors on: generated motions, and the sample recordings at a video frame rate."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from ava_perception.basics.arrays import Floats
from ava_perception.basics.geometry import GRAVITY, UP, cross, length, smoothstep
from ava_perception.files.recordings.tracks import Options, Track, read_track_file

Motion = Callable[[np.random.Generator, int], Floats]  # (count, steps, 3), a position every STEP seconds.

STEP = 1 / 240
PENALTY_WAIT = 1.0  # s at rest before the kick.
BALL_RADIUS = 0.11


def read_tracks(path: Path) -> list[Track]:
    return read_track_file(path, Options()).tracks


def generate(motion: Motion, count: int, seed: int) -> list[Track]:
    paths = motion(np.random.default_rng(seed), count)
    time = np.arange(paths.shape[1]) * STEP
    return [Track(str(number), time, path) for number, path in enumerate(paths)]


def sample_sets(folder: Path) -> dict[str, tuple[Path, float | None]]:
    """Each recording's file and floor."""
    return {
        "Throws": (folder / "tracks/ball_throws_bounce.csv", 0.0),
        "Juggling": (folder / "tracks/ball_juggling.csv", None),
        "Bird": (folder / "tracks/bird_flydra.csv", None),
    }


def position_at(track: Track, time: Floats) -> Floats:
    return np.stack([np.interp(time, track.time, axis) for axis in track.position.T], axis=-1)


def film(track: Track, rate: float, noise: float, random: np.random.Generator) -> Track:
    """The track at `rate` samples a second, with `noise` metres of error on each axis."""
    time = np.arange(track.time[0], track.time[-1], 1 / rate)
    return Track(track.name, time, position_at(track, time) + random.normal(0, noise, (len(time), 3)))


def _clock(seconds: float) -> Floats:
    return np.arange(round(seconds / STEP)) * STEP


def _eased_levels(random: np.random.Generator, time: Floats, levels: Floats) -> Floats:
    """Hold each of the levels (count, k) for a few seconds, and ease to the next in about one."""
    changes = np.diff(levels, axis=1)[..., None]
    starts = np.cumsum(random.uniform(1.5, 4.5, changes.shape), axis=1) - 1.5
    return levels[:, :1] + (changes * smoothstep((time - starts) / random.uniform(0.7, 1.6, changes.shape))).sum(axis=1)


def _walk(random: np.random.Generator, count: int, stops: float, turns: float, sway: float) -> Floats:
    time, legs = _clock(12), (count, 7)
    speed = _eased_levels(random, time, random.normal(1.3, 0.15, legs) * (random.random(legs) >= stops))
    turning = _eased_levels(random, time, random.normal(0, turns, legs) * (random.random(legs) < 0.6))
    heading = random.uniform(0, 2 * np.pi, (count, 1)) + np.cumsum(turning, axis=1) * STEP
    forward = np.stack([np.cos(heading), np.sin(heading), 0 * heading], axis=-1)
    stride = (2 * np.pi * random.uniform(0.8, 1.0, (count, 1)) * time)[..., None]
    gait = sway * speed[..., None] * (np.sin(stride) * cross(forward, UP) + np.sin(2 * stride) * UP)
    return np.cumsum(forward * speed[..., None], axis=1) * STEP + gait + UP


def walking(random: np.random.Generator, count: int) -> Floats:
    """Starts, stops and gentle turns."""
    return _walk(random, count, stops=0.3, turns=0.5, sway=0.0)


def striding(random: np.random.Generator, count: int) -> Floats:
    """A nearly straight walk, with the sway and bob of each step."""
    return _walk(random, count, stops=0.0, turns=0.15, sway=0.015)


def swinging(random: np.random.Generator, count: int) -> Floats:
    cord, amplitude = random.uniform(0.6, 3, (count, 1)), random.uniform(0.2, 0.8, (count, 1))
    angle = amplitude * np.cos(np.sqrt(GRAVITY / cord) * _clock(6) + random.uniform(0, 2 * np.pi, (count, 1)))
    return np.stack([cord * np.sin(angle), 0 * angle, 4 - cord * np.cos(angle)], axis=-1)


def gliding(random: np.random.Generator, count: int) -> Floats:
    """Straight and steady at any speed, with a sharp deflection every two seconds, like a keyframed object."""
    speed = np.exp(random.uniform(np.log(0.3), np.log(12), (count, 1, 1)))
    velocity = speed * random.normal(0, [0.7, 0.7, 0.3], (count, 3, 3))
    return np.cumsum(np.repeat(velocity, len(_clock(2)), axis=1), axis=1) * STEP


def _fly(
    start: Floats, velocity: Floats, seconds: float, drag: float, spin: Floats, rebound: Floats, floor: float
) -> Floats:
    """Flight under gravity, quadratic drag (1/m) and Magnus lift (1/s). A bounce scales the velocity by `rebound`."""
    path = [start]
    for _ in _clock(seconds)[1:]:
        pull = cross(spin, velocity) - drag * length(velocity)[:, None] * velocity - GRAVITY * UP
        position = path[-1] + STEP * (velocity + STEP * pull / 2)
        velocity = velocity + STEP * pull
        velocity = np.where(((position[:, 2] < floor) & (velocity[:, 2] < 0))[:, None], velocity * rebound, velocity)
        position[:, 2] = np.maximum(position[:, 2], floor)
        path.append(position)
    return np.stack(path, axis=1)


def table_tennis(random: np.random.Generator, count: int) -> Floats:
    """One spinning shot over a table at z = 0."""
    start = random.uniform([-0.5, -1.5, 0.15], [0.5, -1.3, 0.45], (count, 3))
    velocity = random.uniform([-1, 4, 0.3], [1, 10, 2.2], (count, 3))
    rebound = random.uniform([0.7, 0.65, -0.92], [0.9, 1.0, -0.85], (count, 3))
    return _fly(start, velocity, 0.9, 0.12, random.normal(0, 0.4, (count, 3)), rebound, 0.02)


def bouncing(random: np.random.Generator, count: int) -> Floats:
    """A tossed ball that bounces on z = 0 until it rolls."""
    start = random.uniform([0, 0, 0.8], [1, 1, 2], (count, 3))
    velocity = random.uniform([-3, -3, -1], [3, 3, 5], (count, 3))
    rebound = random.uniform([0.85, 0.85, -0.88], [1, 1, -0.5], (count, 3))
    return _fly(start, velocity, 4, 0.02, np.zeros((count, 3)), rebound, 0.04)


def penalty(random: np.random.Generator, count: int) -> Floats:
    """A ball at rest 11 m from the goal line x = 0, and then kicked at the goal with some curve."""
    start = np.tile([11.0, 0.0, BALL_RADIUS], (count, 1))
    aim, speed = random.uniform([0, -3.4, -0.3], [0, 3.4, 2.3], (count, 3)), random.uniform(18, 29, (count, 1))
    duration = 12 / speed
    velocity = (aim - start) * speed / 11.3 + UP * GRAVITY * duration / 2
    spin = random.normal(0, 0.1, (count, 3))
    flight = _fly(start, velocity, 0.9, 0.013, spin, np.array([0.85, 0.85, -0.65]), BALL_RADIUS)
    return np.concatenate([np.repeat(start[:, None], len(_clock(PENALTY_WAIT)), axis=1), flight], axis=1)


def football(random: np.random.Generator, count: int) -> Floats:
    """Passes, crosses and shots, first seen as they leave the foot."""
    speed, lift = random.uniform(8, 28, (count, 1)), random.uniform(0.0, 0.6, (count, 1))
    velocity = speed * np.concatenate([np.cos(lift), 0 * lift, np.sin(lift)], axis=1)
    rebound = random.uniform([0.7, 0.7, -0.75], [0.9, 0.9, -0.55], (count, 3))
    start, spin = np.tile(BALL_RADIUS * UP, (count, 1)), random.normal(0, 0.1, (count, 3))
    return _fly(start, velocity, 2, 0.014, spin, rebound, BALL_RADIUS)


def tossing(random: np.random.Generator, count: int) -> Floats:
    """A ball thrown from hand to hand: each flight ends in a scoop that slows it and throws it back."""
    time, paths = _clock(6), []
    for _ in range(count):
        flight, hold, width = random.uniform([0.4, 0.2, 0.0], [1.1, 0.5, 0.7])
        flights = flight * random.normal(1, 0.04, 12)
        knots = np.cumsum(np.stack([np.full(12, hold), flights], axis=1)) - hold - random.uniform(0, flight)
        across = np.stack([width * (-1) ** np.arange(12), np.zeros(12)], axis=1) + random.normal(0, 0.04, (12, 2))
        launch = np.column_stack([across / flights[:, None], GRAVITY * flights / 2])
        velocity = np.stack([launch, launch * [1, 1, -1]], axis=1).reshape(-1, 3)
        paths.append(position_at(Track("", knots, velocity), time).cumsum(axis=0) * STEP + 1.5 * UP)
    return np.stack(paths)
