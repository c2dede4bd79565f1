"""The adaptive predictor, with its one setting, against the filters that were tuned for each set."""

import numpy as np
import pytest
from support.prediction import baselines, filmed, motions, predict, score, scores

# Centimetres, 0.2 s and 0.5 s ahead, as docs/measurements.md states them. It films with other noise.
STATED = {"Throws": (8.2, 23), "Juggling": (15.4, 35), "Bird": (9.8, 25)}


@pytest.mark.parametrize("name", STATED)
def test_recordings_are_predicted_well_and_with_honest_doubt(samples, name):
    path, floor = motions.sample_sets(samples)[name]
    clean = motions.read_tracks(path) * 3
    seen = filmed(clean)
    predictions = predict(seen, floor=floor)
    error = scores.mean_error(clean, seen, [prediction.position for prediction in predictions])
    assert (error <= 1.03 * np.array(STATED[name])).all(), error
    covered = scores.coverage(clean, seen, predictions)
    assert ((covered >= 90) & (covered <= 99)).all(), covered


@pytest.mark.parametrize(
    ("motion", "count", "rate", "noise", "floor", "share"),
    [
        (motions.walking, 8, 30, 0.02, None, 1.0),
        (motions.walking, 10, 10, 0.05, 0.0, 1.0),
        (motions.table_tennis, 30, 30, 0.02, 0.0, 0.6),
        (motions.football, 12, 25, 0.05, 0.0, 0.6),
        (motions.bouncing, 6, 30, 0.02, 0.0, 0.4),
        (motions.tossing, 4, 30, 0.02, 0.0, 0.7),
        (motions.swinging, 4, 24, 0.01, None, 0.7),
    ],
)
def test_it_beats_a_constant_velocity_filter_tuned_on_the_motion(motion, count, rate, noise, floor, share):
    clean = motions.generate(motion, count, seed=11)
    seen = filmed(clean, rate, noise)
    tuned = baselines.tuned_error(clean, seen, noise, [baselines.CONSTANT_VELOCITY])
    assert (score(clean, seen, noise=noise, floor=floor) <= share * tuned).all()


def test_a_known_floor_helps_with_bounces():
    clean = motions.generate(motions.table_tennis, 20, seed=3)
    seen = filmed(clean)
    assert (score(clean, seen, floor=0.0) < 0.6 * score(clean, seen)).all()


def test_noise_that_is_stated_too_low_is_noticed():
    clean = motions.generate(motions.walking, 3, seed=5)
    seen = filmed(clean)
    assert (score(clean, seen, noise=0.0) < 1.5 * score(clean, seen, noise=0.02)).all()
