"""What holds for every predictor."""

import sys
from copy import deepcopy
from functools import cache

import numpy as np
import pytest
from ava_perception.basics.errors import AvaError
from ava_perception.files.recordings.tracks import Track
from ava_perception.perception.prediction import batched, kalman
from ava_perception.perception.prediction.catalogue import PREDICTORS, make_predictor
from ava_perception.perception.prediction.kalman import constant_velocity
from ava_perception.simulation.experiments import track_prediction
from filterpy.kalman import KalmanFilter
from hypothesis import given, settings
from hypothesis import strategies as st
from support.prediction import filmed, follow, motions, predict, score

each_predictor = pytest.mark.parametrize("predictor", PREDICTORS)
seeds = st.integers(0, 2**32 - 1)


def wander(random, count):
    time = np.cumsum(random.choice([0.01, 0.03, 0.1, 0.7], count, p=[0.2, 0.4, 0.35, 0.05]))
    velocity = np.cumsum(random.normal(0, 0.7, (count, 3)), axis=0)
    return Track("", time, np.cumsum(velocity * np.diff(time, prepend=0)[:, None], axis=0))


@each_predictor
@settings(max_examples=12)
@given(seed=seeds, kept=st.integers(1, 39), noise=st.sampled_from([0, 0.02]), floor=st.sampled_from([None, 0.0]))
def test_later_rows_and_other_tracks_change_no_prediction(predictor, seed, kept, noise, floor):
    random = np.random.default_rng(seed)
    track, later, other = wander(random, 40), wander(random, random.integers(1, 20)), wander(random, 45)
    changed = Track(
        "",
        np.concatenate([track.time[:kept], track.time[kept - 1] + later.time]),
        np.concatenate([track.position[:kept], later.position]),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(track_prediction, "PIECE", (15, 0.5))
        patch.setattr(track_prediction, "RUN_UP", (5, 0.3))
        (first,) = predict([track], noise=noise, floor=floor, predictor=predictor)
        _, second = predict([other, changed], noise=noise, floor=floor, predictor=predictor)
    np.testing.assert_allclose(first.position[:kept], second.position[:kept], rtol=0, atol=1e-7)


@each_predictor
@settings(max_examples=25)
@given(seed=seeds, noise=st.sampled_from([0, 1e-3, 1000]), ahead=st.sampled_from([0, 0.3, 3600]))
def test_wild_steps_and_jumps_give_finite_predictions(predictor, seed, noise, ahead):
    random = np.random.default_rng(seed)
    time = np.cumsum(10.0 ** random.uniform(*np.sort(random.uniform(-6, 6, 2)), 30))
    sizes = 10.0 ** random.uniform(*np.sort(random.uniform(-4, 7, 2)), (30, 1))
    with np.errstate(divide="raise", over="raise", invalid="raise"):
        prediction = follow(time, random.normal(0, sizes, (30, 3)), ahead, noise, floor=0.0, predictor=predictor)
    assert np.isfinite(prediction.position).all()
    assert np.isfinite(prediction.covariance).all()


@each_predictor
def test_it_recovers_from_a_deflection_with_uneven_steps(predictor):
    def path(time):
        return np.stack([3 * np.minimum(time, 2), 4 * np.maximum(time - 2, 0), 1 + 0 * time], axis=1)

    time = np.cumsum(np.random.default_rng(0).uniform(0.01, 0.06, 100))
    miss = np.linalg.norm(follow(time, path(time), 0.2, predictor=predictor).position[:, 0] - path(time + 0.2), axis=1)
    assert miss[((time > 0.5) & (time < 1.8)) | (time > 2.4)].max() < 0.12


@each_predictor
def test_doubt_grows_with_time_and_forgetting_starts_afresh(predictor):
    tracker, tracks, noise = make_predictor(predictor, 3), np.array([2, 0]), np.tile(1e-4 * np.eye(3), (2, 1, 1))
    for time in np.arange(20) / 20:
        surprise = tracker.observe(tracks, np.full(2, time), np.eye(2, 3) * time, noise, np.full(2, np.nan))
    assert (surprise < 3).all()
    times = np.tile([1.0, 1.5, 2.0], (2, 1))
    assert (np.diff(np.linalg.det(tracker.forecast(tracks, times).covariance)) > 0).all()
    tracker.forget(tracks[:1])
    tracker.observe(tracks[:1], np.ones(1), np.full((1, 3), 5.0), noise[:1], np.full(1, np.nan))
    forecast = tracker.forecast(tracks, times)
    np.testing.assert_allclose(forecast.position[0], 5.0)
    np.testing.assert_allclose(forecast.position[1, 1], [0, 1.5, 0], atol=0.1)


def test_a_long_track_in_pieces_is_predicted_as_well_as_whole(monkeypatch):
    time = np.arange(0, 60, 0.1)
    clean = [Track("", time, np.stack([3 * np.sin(time), 3 * np.cos(time), 0 * time], axis=1))]
    seen = filmed(clean, rate=10)
    whole = score(clean, seen)
    monkeypatch.setattr(track_prediction, "PIECE", (1, 20.0))
    monkeypatch.setattr(track_prediction, "RUN_UP", (1, 10.0))
    assert (score(clean, seen) < 1.1 * whole).all()


def test_many_tracks_at_once_match_each_alone():
    seen = filmed(motions.generate(motions.table_tennis, 300, seed=1), rate=15)
    together = predict(seen, floor=0.0)
    for row in (0, 150, 299):
        np.testing.assert_allclose(together[row].position, predict([seen[row]], floor=0.0)[0].position, atol=1e-9)


def test_the_batched_filter_matches_filterpy():
    random, count = np.random.default_rng(0), 5
    filters = [KalmanFilter(6, 3) for _ in range(count)]
    state, covariance = np.zeros((count, 6)), np.tile(np.eye(6), (count, 1, 1))
    for _ in range(40):
        transition, process_noise = constant_velocity(random.uniform(0.01, 0.2, count), 5.0)
        position, skew = random.normal(0, 0.2, (count, 3)), random.normal(0, 0.1, (count, 3, 3))
        noise = skew @ skew.swapaxes(1, 2) + 1e-4 * np.eye(3)
        covariance = batched.propagate(covariance, transition, process_noise)
        state = (transition @ state[..., None])[..., 0]
        corrected = batched.correct(state[:, None], covariance[:, None], position, noise)
        state, covariance, distance, _ = (one[:, 0] for one in corrected)
        for row, reference in enumerate(filters):
            reference.predict(F=transition[row], Q=process_noise[row])
            reference.update(position[row, :, None], R=noise[row], H=np.eye(3, 6))
    np.testing.assert_allclose(state, [reference.x[:, 0] for reference in filters], rtol=0, atol=1e-9)
    np.testing.assert_allclose(covariance, [reference.P for reference in filters], rtol=0, atol=1e-9)
    np.testing.assert_allclose(distance, [reference.mahalanobis**2 for reference in filters], rtol=1e-9)


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(AvaError, match="adaptive, paper, kalman"):
        make_predictor("oracle", 1)


@pytest.mark.parametrize("predictor", ["paper", "kalman"])
@pytest.mark.parametrize("damage", ["import no_such_scipy", "type Built = for_another_python"])
def test_where_filterpy_cannot_be_imported_the_predictions_are_the_same(predictor, damage, monkeypatch, tmp_path):
    track = wander(np.random.default_rng(0), 80)
    track.position[50:] += 3
    with_filterpy = follow(track.time, track.position, 0.3, noise=0.01, predictor=predictor)
    assert kalman._filterpy() is sys.modules["filterpy.kalman"]
    (tmp_path / "filterpy.py").write_text(damage)
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("filterpy", "filterpy.kalman"):
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setattr(kalman, "_filterpy", cache(kalman._filterpy.__wrapped__))
    without = follow(track.time, track.position, 0.3, noise=0.01, predictor=predictor)
    assert kalman._filterpy() is None
    np.testing.assert_allclose(without.position, with_filterpy.position, rtol=0, atol=1e-9)
    np.testing.assert_allclose(without.covariance, with_filterpy.covariance, rtol=0, atol=1e-9)


@each_predictor
def test_a_copy_goes_on_as_the_original_does(predictor):
    original, track, exact = make_predictor(predictor, 1), np.array([0]), np.zeros((1, 3, 3))
    for step in range(4):
        original.observe(track, np.array([step / 10]), np.full((1, 3), step / 5), exact, np.array([-np.inf]))
    later = np.array([[1.0]])
    assert np.array_equal(deepcopy(original).forecast(track, later).position, original.forecast(track, later).position)
