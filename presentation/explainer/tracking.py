"""Cameras that follow a play as a camera operator does: each stands still, and pans and zooms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...basics.arrays import Floats
from ...basics.geometry import UP, frame_from, length
from .episodes import Episode, Kind
from .shots import CORNERS, SENSOR, Angle, Obstructions, Shot, best_shot

_FROM_THE_GANTRY = Angle((25, 40, 55, 70), 15, 40, is_tightest_first=True)
_BEHIND_THE_PLAY = Angle((26, 36, 16, 46), 11, 55)
_ACROSS_THE_FLIGHT = Angle((48, 62, 36, 75), 14, 45)
# From above and behind, the play runs up a tall picture.
_FOR_TALL_PICTURES = Angle((8, 18, 30, 45), 27, 35, is_tightest_first=True)
_CLOSE_UP = Angle((22, 40, 8, 55), 10, 50)
# Of the agent's size: the air round a body, and round the ball or a mark.
_BODY_MARGIN_SHARE = 0.3
_BALL_MARGIN_SHARE = 0.6
# Those who are named stay in the picture until so long after the start.
_NAMED_SECONDS = 0.15
# At full speed they stay to the end if they start this near to the agent, in its sizes.
_NEAR_SHARE = 13.0
# In the take's time: how far a pan looks ahead and back, at full speed and in a replay.
_ACTION_EASING_SECONDS = 0.6
_REPLAY_EASING_SECONDS = 0.2
_CENTRING_ROUNDS = 3


@dataclass(frozen=True)
class Track:
    shot: Shot  # Where it stands. As it is, that has all of the play in its picture.
    times: Floats  # (n,)
    rotations: Floats  # (n, 3, 3)
    lenses: Floats  # (n,)


def track_of_action(episode: Episode, times: Floats, window: Floats, obstructions: Obstructions) -> Track:
    """`window` is as for `shot_of_moments`."""
    away = length(episode.truth_at(episode.start) - episode.take.record_at(episode.start).hips[episode.agent])
    named_for = np.inf if away < _NEAR_SHARE * episode.take.facts.size[episode.agent] else _NAMED_SECONDS
    clouds = [
        np.vstack([_play_at(episode, time), _named_at(episode, time, named_for), _goal(episode)])
        for time in times.tolist()
    ]
    shot = best_shot(episode, _suited(_FROM_THE_GANTRY, window), np.vstack(clouds), episode.start, window, obstructions)
    return _following(shot, times, clouds, window, _ACTION_EASING_SECONDS)


def track_of_moments(
    episode: Episode,
    numbers: Sequence[int],
    times: Floats,
    marked: Sequence[Floats],
    window: Floats,
    obstructions: Obstructions,
) -> Track:
    """`marked` has, for each of the times, the places (n, 3) of what is drawn."""
    first = episode.moments[numbers[0]]
    is_close = first.kind in (Kind.MEETS, Kind.MISSES, Kind.VERDICT)
    wide = _ACROSS_THE_FLIGHT if first.kind == Kind.COMMITS else _BEHIND_THE_PLAY
    angle = _CLOSE_UP if is_close else _suited(wide, window)
    clouds = []
    for time, places in zip(times.tolist(), marked, strict=True):
        parts = [_play_at(episode, time), _named_at(episode, time), _round(episode, places, _BALL_MARGIN_SHARE)]
        if not is_close and episode.passes_at is not None:
            parts += [_goal(episode), _round(episode, episode.passes_at[None], _BALL_MARGIN_SHARE)]
        clouds.append(np.vstack(parts))
    shot = best_shot(episode, angle, np.vstack(clouds), first.time, window, obstructions)
    return _following(shot, times, clouds, window, _REPLAY_EASING_SECONDS)


def _suited(angle: Angle, window: Floats) -> Angle:
    return _FOR_TALL_PICTURES if np.ptp(window[:, 1]) > np.ptp(window[:, 0]) else angle


def _round(episode: Episode, points: Floats, share: float) -> Floats:
    return (points[:, None] + share * episode.take.facts.size[episode.agent] * CORNERS).reshape(-1, 3)


def _play_at(episode: Episode, time: float) -> Floats:
    """The agent and the ball."""
    body = _round(episode, episode.take.record_at(time).points[episode.agent], _BODY_MARGIN_SHARE)
    return np.vstack([body, _round(episode, episode.truth_at(time)[None], _BALL_MARGIN_SHARE)])


def _named_at(episode: Episode, time: float, lasting: float = _NAMED_SECONDS) -> Floats:
    """With whoever has the ball, who is about as tall as the agent."""
    if time > episode.start + lasting or episode.billing is None:
        return np.zeros((0, 3))
    record, ball = episode.take.record_at(time), episode.truth_at(time)
    points = [*record.points[list(episode.billing.names)].reshape(-1, 3), [*ball[:2], record.eye[episode.agent, 2]]]
    return _round(episode, np.array(points), _BODY_MARGIN_SHARE)


def _goal(episode: Episode) -> Floats:
    if episode.bar is None:
        return np.zeros((0, 3))
    ground = episode.take.record_at(episode.start).points[episode.agent, :, 2].min()
    return _round(episode, np.vstack([episode.bar, episode.bar * (1 - UP) + ground * UP]), _BODY_MARGIN_SHARE)


def _following(shot: Shot, times: Floats, clouds: Sequence[Floats], window: Floats, easing: float) -> Track:
    """What each picture must hold is widened by its neighbours' and then smoothed, which leaves none of it out."""
    seen = [_tangents(cloud - shot.position, shot.rotation) for cloud in clouds]
    reach = round(easing / (times[1] - times[0])) if len(times) > 1 else 0
    lows, highs = (sign * _envelope(np.array([(sign * one).max(axis=0) for one in seen]), reach) for sign in (-1, 1))
    rotations, lenses = [], []
    for (left, bottom), (right, top) in zip(lows, highs, strict=True):
        rays = np.array([(x, 1.0, z) for x in (left, right) for z in (bottom, top)]) @ shot.rotation.T
        rotation, lens = _filling(rays, shot.rotation, window)
        rotations.append(rotation)
        lenses.append(lens)
    return Track(shot, times, np.array(rotations), np.array(lenses))


def _tangents(rays: Floats, rotation: Floats) -> Floats:
    """(n, 2) To the right, and up."""
    local = rays @ rotation
    return local[:, ::2] / np.maximum(local[:, 1:2], 1e-3)


def _envelope(values: Floats, reach: int) -> Floats:
    """(n, 2) Smooth, and nowhere below them."""

    def spans(rows: Floats) -> Floats:
        return sliding_window_view(np.pad(rows, ((reach, reach), (0, 0)), "edge"), 2 * reach + 1, axis=0)

    weights = np.hanning(2 * reach + 3)[1:-1]
    return spans(spans(values).max(axis=-1)) @ (weights / weights.sum())


def _filling(rays: Floats, rotation: Floats, window: Floats) -> tuple[Floats, float]:
    """The upright rotation and the longest lens with which the rays lie in the window, which holds the axis."""
    for _ in range(_CENTRING_ROUNDS):
        seen = _tangents(rays, rotation)
        zoom = (np.ptp(window, axis=0) / np.ptp(seen, axis=0)).min()
        x, z = (seen.min(axis=0) + seen.max(axis=0)) / 2 - window.mean(axis=0) / zoom
        rotation = frame_from(rotation @ np.array([x, 1.0, z]), UP)
    seen = _tangents(rays, rotation)
    return rotation, SENSOR / float(np.maximum(seen / window[0], seen / window[1]).max())
