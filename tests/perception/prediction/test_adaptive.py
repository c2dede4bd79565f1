"""How the default predictor behaves as an agent's belief."""

import numpy as np
import pytest
from ava_perception.files.recordings.tracks import Track
from ava_perception.perception.prediction.catalogue import make_predictor
from ava_perception.perception.prediction.crossing import cross_plane
from support.prediction import filmed, follow, methods, motions, predict

TIME = np.arange(90) / 30


def flight(time):
    return np.stack([3 * time, -time, 1 + 9 * time - 9.81 * time**2 / 2], axis=1)


def watch(clean, spread, until, floor):
    """Sixty sightings a second, with errors of `spread` metres along each axis. Yields after each."""
    count, random = len(clean), np.random.default_rng(1)
    predictor, tracks = make_predictor("adaptive", count), np.arange(count)
    covariance = np.tile(np.diag(np.square(spread)), (count, 1, 1))
    for time in np.arange(0, until, 1 / 60):
        seen = np.array([motions.position_at(track, time) for track in clean]) + random.normal(0, spread, (count, 3))
        predictor.observe(tracks, np.full(count, time), seen, covariance, np.full(count, floor))
        yield lambda ahead, time=time: predictor.forecast(tracks, np.tile(time + np.array(ahead), (count, 1)))


def test_an_exact_flight_is_predicted_to_centimetres():
    prediction = follow(TIME, flight(TIME), 0.5)
    assert np.abs(prediction.position[8:, 0] - flight(TIME + 0.5)[8:]).max() < 0.03
    assert set(methods(prediction)[4:]) == {"falling"}


def test_a_gap_is_bridged_along_the_flight():
    time = TIME[(TIME < 0.6) | (TIME > 1.5)]
    assert np.abs(follow(time, flight(time), 0.2).position[8:, 0] - flight(time + 0.2)[8:]).max() < 0.02


@pytest.mark.parametrize("floor", [np.nan, 1.0], ids=["in the air", "on the floor"])
def test_a_still_object_stays_still(floor):
    clean = [Track("", TIME, np.ones((len(TIME), 3)))] * 20
    beliefs = [forecast([0.08]) for forecast in watch(clean, [0.2, 0.03, 0.03], 3.0, floor)][60:]
    speed = np.linalg.norm([belief.velocity for belief in beliefs], axis=-1)
    step = np.linalg.norm(np.diff([belief.position for belief in beliefs], axis=0), axis=-1)
    assert np.median(speed) < 0.01
    assert (speed > 0.25).mean() < 0.01
    assert np.median(step) < 0.005


def test_a_penalty_is_read_early_with_a_spread_to_match():
    clean = motions.generate(motions.penalty, 30, seed=2)
    *_, forecast = watch(clean, [0.15, 0.02, 0.02], motions.PENALTY_WAIT + 0.16, motions.BALL_RADIUS)
    crossing = cross_plane(forecast(np.linspace(0, 1, 21)), np.zeros((30, 3)), np.tile([1.0, 0, 0], (30, 1)))
    truth = np.array([track.position[np.argmax(track.position[:, 0] < 0)] for track in clean])
    miss = np.linalg.norm((crossing.position - truth)[:, 1:], axis=1).mean()
    assert crossing.found.all()
    assert miss < 0.3
    assert miss / 2 < np.median(crossing.spread) < 3 * miss


def test_nothing_is_expected_below_the_floor():
    seen = filmed(motions.generate(motions.bouncing, 4, seed=4))
    predictions = predict(seen, floor=0.0)
    assert min(prediction.position[1:, :, 2].min() for prediction in predictions) >= 0
    assert all("bouncing" in methods(prediction) for prediction in predictions)


def test_an_object_well_below_the_floor_is_not_lifted_onto_it():
    prediction = follow(TIME, np.tile([0, 0, -3.0], (len(TIME), 1)), 0.5, floor=0.0)
    assert np.abs(prediction.position[:, 0, 2] + 3).max() < 0.05


def test_a_rebound_in_the_air_does_not_hold_up_an_object_that_later_sinks():
    time = np.arange(180) / 30
    height = np.where(
        time < 1.2, 1 + 4.905 * (time % 0.8) * (0.8 - time % 0.8), np.interp(time, [1.2, 5], [1.785, 0.85])
    )
    prediction = follow(time, np.outer(height, [0, 0, 1]), 0.2, noise=0.01)
    assert "bouncing" in methods(prediction)
    assert prediction.position[-1, 0, 2] == pytest.approx(0.85, abs=0.03)


def test_a_motion_that_repeats_is_expected_to():
    def shuttle(time):
        return np.outer(np.abs(time % 1.5 - 0.75), [4, 0, 0])

    time = np.arange(240) / 30
    prediction = follow(time, shuttle(time), 0.5)
    assert np.linalg.norm(prediction.position[:, 0] - shuttle(time + 0.5), axis=1)[-60:].mean() < 0.2
    assert methods(prediction)[-1] == "repeating"


def test_an_object_that_is_put_elsewhere_is_not_taken_to_be_flying():
    position = np.where(TIME[:, None] < 1, [0.0, 0, 0], [11.0, 0, 0])
    assert np.abs(follow(TIME, position, 0.5, noise=0.01).position[:, 0] - position).max() < 0.1


@pytest.mark.parametrize("speed", [0.05, 1.4, 30, 300])
def test_a_straight_line_is_followed_at_any_speed_and_far_from_the_origin(speed):
    position = np.array([4e5, 5e6, 100]) + np.outer(TIME, [speed, 0, 0])
    prediction = follow(1.7e9 + TIME, position, 0.5)
    assert np.abs(prediction.position[60:, 0] - position[60:] - [speed / 2, 0, 0]).max() < 0.02 + 0.03 * speed
