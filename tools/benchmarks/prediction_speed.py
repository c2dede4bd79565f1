"""The batched Kalman filter against filterpy on the same model, and what each predictor costs. Times are CPU time."""

import time

import numpy as np
from ava_perception.basics.arrays import Floats
from ava_perception.basics.clock import THOUGHT
from ava_perception.basics.geometry import IDENTITY
from ava_perception.basics.progress import finish
from ava_perception.files.recordings.tracks import Track
from ava_perception.perception.prediction import batched
from ava_perception.perception.prediction.catalogue import PREDICTORS, make_predictor
from ava_perception.perception.prediction.kalman import constant_velocity
from ava_perception.simulation.experiments.track_prediction import predict_tracks
from filterpy.kalman import KalmanFilter

NOISE = 0.02  # m
MANY = 1000  # Tracks.
LONG_TRACK = 100_000  # Samples.


def measurements(steps: int, tracks: int) -> Floats:
    """(steps, tracks, 3) Noisy sightings of objects that move straight."""
    random = np.random.default_rng(0)
    travel = np.arange(steps)[:, None, None] * THOUGHT * random.normal(0, [1, 1, 0], (tracks, 3))
    return travel + random.normal(1, NOISE, travel.shape)


def compare_with_filterpy(steps: int = 30) -> None:
    seen, noise = measurements(steps, MANY), NOISE**2 * IDENTITY
    transition, process_noise = constant_velocity(np.array(THOUGHT), 5.0)
    filters = [KalmanFilter(6, 3) for _ in range(MANY)]
    for one in filters:
        one.F, one.Q, one.H, one.R = transition, process_noise, np.eye(3, 6), noise
    state, covariance = np.zeros((MANY, 1, 6)), np.tile(np.eye(6), (MANY, 1, 1, 1))
    noises = np.tile(noise, (MANY, 1, 1))

    start = time.process_time()
    for positions in seen:
        for one, position in zip(filters, positions, strict=True):
            one.predict()
            one.update(position)
    middle = time.process_time()
    for positions in seen:
        covariance = batched.propagate(covariance, transition, process_noise)
        state, covariance, _, _ = batched.correct(state @ transition.T, covariance, positions, noises)
    theirs, ours = np.diff([start, middle, time.process_time()]) / (steps * MANY) * 1e6

    state, covariance = state[:, 0], covariance[:, 0]
    apart = max(np.abs(state - [f.x[:, 0] for f in filters]).max(), np.abs(covariance - [f.P for f in filters]).max())
    print(f"One filter, {MANY:,} tracks: filterpy {theirs:.1f} µs a track, batched {ours:.2f} µs")
    print(f"  cost ratio 1/{theirs / ours:.0f}, largest difference {apart:.0e}")


def update_cost(name: str, count: int) -> float:
    """Seconds for one update of all tracks."""
    seen, tracks = measurements(max(30, 600 // count), count), np.arange(count)
    predictor, noise = make_predictor(name, count), np.tile(NOISE**2 * IDENTITY, (count, 1, 1))
    predictor.observe(tracks, np.zeros(count), seen[0], noise, np.zeros(count))
    predictor.observe(tracks, np.full(count, THOUGHT), seen[1], noise, np.zeros(count))
    start = time.process_time()
    for step in range(2, len(seen)):
        predictor.observe(tracks, np.full(count, step * THOUGHT), seen[step], noise, np.zeros(count))
    return (time.process_time() - start) / (len(seen) - 2)


def main() -> None:
    compare_with_filterpy()
    for name in PREDICTORS:
        costs = (f"{update_cost(name, count) * 1e3:.2f} ms for {count:,}" for count in (1, 50, MANY))
        print(f"An update by {name}:", ", ".join(costs))
    track = Track("long", np.arange(LONG_TRACK) * THOUGHT, measurements(LONG_TRACK, 1)[:, 0])
    start = time.process_time()
    finish(predict_tracks("adaptive", [track], [0.2], NOISE))
    print(f"One recorded track of {LONG_TRACK:,} samples: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    main()
