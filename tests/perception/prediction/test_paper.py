"""Equation 3 and its three branches."""

from collections import Counter

import numpy as np
import pytest
from ava_perception.perception.prediction.paper import tendency
from support.prediction import follow, methods

TIME = np.arange(60) / 10


def polygon(turn):
    """Steps of 0.2 m that each turn by so many degrees."""
    heading = np.radians(turn) * np.arange(len(TIME))
    return 0.2 * np.cumsum(np.stack([np.cos(heading), np.sin(heading), 0 * heading], axis=1), axis=0)


def test_the_tendency_is_a_mean_cosine_in_any_unit():
    vectors = np.random.default_rng(0).normal(0.3, 1, (50, 5, 3))
    in_metres = tendency(vectors[:, 1:], vectors[:, 0])
    np.testing.assert_allclose(tendency(100 * vectors[:, 1:], 100 * vectors[:, 0]), in_metres)
    along = np.array([[1.0, 0, 0]])
    assert tendency(np.array([[[2.0, 0, 0], [0, 2, 0]]]), along) == pytest.approx(0.5)
    assert tendency(-along[None], along) == pytest.approx(-1)


@pytest.mark.parametrize(("turn", "method"), [(0, "last vector"), (14, "last vector"), (80, "Kalman filter")])
def test_turning_chooses_the_method(turn, method):
    assert Counter(methods(follow(TIME, polygon(turn), 0.2, predictor="paper"))).most_common(1)[0][0] == method


def test_a_zigzag_is_followed_by_its_mean_vector():
    position = np.stack([2 * TIME, 0.14 * np.abs(np.arange(len(TIME)) % 4 - 2), 0 * TIME], axis=1)
    prediction = follow(TIME, position, 0.5, noise=0.001, predictor="paper")
    assert Counter(methods(prediction)).most_common(1)[0][0] == "mean vector"


def test_the_same_path_in_centimetres_takes_the_same_branches():
    position = np.concatenate([polygon(0)[:20], polygon(0)[19] + polygon(25)[:40]])
    metres, centimetres = (follow(TIME, scale * position, 0.2, predictor="paper") for scale in (1, 100))
    assert methods(metres) == methods(centimetres)


def test_noise_on_a_still_object_is_not_motion():
    position = np.random.default_rng(0).normal(0, 0.02, (len(TIME), 3))
    assert set(methods(follow(TIME, position, 0.5, noise=0.02, predictor="paper"))) == {"at rest"}
