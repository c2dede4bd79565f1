import numpy as np
import pytest
from ava_perception.perception.prediction.crossing import cross_plane
from ava_perception.perception.prediction.forecast import Forecast

ALONG = np.array([[1.0, 0, 0]])


def straight(spread=(0.1, 0.1, 0.1)):
    """From the origin along +x at 2 m/s, for three seconds."""
    time = np.arange(4.0)[None]
    covariance = np.tile(np.diag(np.square(spread)), (1, 4, 1, 1))
    return Forecast(time, 2 * time[..., None] * ALONG, np.tile(2 * ALONG, (1, 4, 1)), covariance)


@pytest.mark.parametrize("side", [1, -1])
def test_a_plane_is_crossed_between_samples(side):
    crossing = cross_plane(straight(), np.array([[3.0, 5, 5]]), side * ALONG)
    assert crossing.found[0]
    assert crossing.time[0] == pytest.approx(1.5)
    np.testing.assert_allclose(crossing.position, 3 * ALONG)


def test_doubt_along_the_path_does_not_widen_the_place_of_crossing():
    assert cross_plane(straight((5, 0.3, 0.4)), 3 * ALONG, ALONG).spread[0] == pytest.approx(0.5)


def test_a_plane_beyond_the_forecast_gives_the_closest_approach():
    crossing = cross_plane(straight(), 9 * ALONG, ALONG)
    assert (crossing.found[0], crossing.time[0]) == (False, 3)
