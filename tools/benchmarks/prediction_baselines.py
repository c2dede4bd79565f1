"""The simple predictors that ours are compared with. Each gives a track's expected positions (k, H, 3)."""

from collections.abc import Sequence

import numpy as np
from ava_perception.basics.arrays import Floats
from ava_perception.basics.geometry import GRAVITY, UP
from ava_perception.files.recordings.tracks import Track
from filterpy.common import Q_continuous_white_noise, kinematic_state_transition
from filterpy.kalman import KalmanFilter
from prediction_scores import AHEAD, mean_error

# Each kind of filter: the highest derivative in its state, and the gravity that it assumes.
CONSTANT_VELOCITY = (1, 0.0)
CONSTANT_ACCELERATION = (2, 0.0)
BALLISTIC = (1, GRAVITY)
PROCESS_NOISES = 10.0 ** np.arange(-3, 3.1, 0.5)

_AHEAD = np.array(AHEAD)[:, None]


def hold(track: Track) -> Floats:
    return track.position[:, None] + 0 * _AHEAD


def last_vector(track: Track) -> Floats:
    velocity = np.diff(track.position, axis=0) / np.diff(track.time)[:, None]
    return track.position[:, None] + np.vstack([np.zeros(3), velocity])[:, None] * _AHEAD


def filtered(track: Track, noise: float, kind: tuple[int, float], process_noise: float) -> Floats:
    """A filterpy Kalman filter, on a track with even steps."""
    (order, gravity), step = kind, track.time[1] - track.time[0]
    kalman = KalmanFilter(3 * (order + 1), 3)
    kalman.F, kalman.H = np.kron(kinematic_state_transition(order, step), np.eye(3)), np.eye(3, kalman.dim_x)
    kalman.Q = np.kron(Q_continuous_white_noise(order + 1, step, process_noise), np.eye(3))
    kalman.R *= noise**2
    kalman.P = np.diag(np.repeat([noise**2, 25.0, 100.0][: order + 1], 3))
    kalman.B = np.kron([step**2 / 2, step, 0][: order + 1], -UP)[:, None]
    kalman.x[:3, 0] = track.position[0]
    states = np.zeros((len(track.time), 1, 9))
    for sample, position in enumerate(track.position):
        if sample:
            kalman.predict(np.array([[gravity]]))
            kalman.update(position)
        states[sample, 0, : kalman.dim_x] = kalman.x[:, 0]
    return states[..., :3] + states[..., 3:6] * _AHEAD + (states[..., 6:] - gravity * UP) * _AHEAD**2 / 2


def tuned_error(
    clean: Sequence[Track], seen: Sequence[Track], noise: float, kinds: Sequence[tuple[int, float]]
) -> Floats:
    """(H,) The least error of any kind of filter and process noise, chosen for each horizon on these very tracks."""
    settings = [(kind, process_noise) for kind in kinds for process_noise in PROCESS_NOISES]
    errors = [mean_error(clean, seen, [filtered(track, noise, *setting) for track in seen]) for setting in settings]
    return np.min(errors, axis=0)
