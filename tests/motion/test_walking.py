"""Walking and running along keyed paths and to places, on level ground, slopes and stairs."""

import copy

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import cross, dot, length
from ava_perception.motion.body.skeleton import FEET, HANDS, PARENT, SHINS, THIGHS, Joint
from support.keeping import shaped_body
from support.moving import film, scripted, staged, steadily
from support.terrain import FLOOR, slope, stairs, terrain

WALKS, RUN = {0: 0.8, 1: 1.3, 2: 1.8}, 3
BUILDS = [{}] * 7 + [{"stature": 0.9}, {"stature": 6.0}, {"legs": 0.55, "width": 1.4}]
VELOCITIES = np.array([(0, 0.8), (0, 1.3), (0, 1.8), (0, 3.2), (0, -1), (0.8, 0), (0.7, 0.7), (0, 1), (0, 2), (0, 1.2)])
START, END, STEADY = 0.3, 5.0, slice(240, 590)


@pytest.fixture(scope="module")
def walked():
    body = concatenate([shaped_body(1, **build) for build in BUILDS])
    return film(staged(len(BUILDS), body=body, path=steadily(np.pad(VELOCITIES, ((0, 0), (0, 1))), START, END)), 7.5)


def cadence(take, agent):
    times = take.lift_offs(agent)
    return 60 / np.diff(times[(times > 2) & (times < END)]).mean()


@pytest.mark.parametrize(("agent", "speed"), WALKS.items())
def test_a_walk_has_a_persons_figures(walked, agent, speed):
    assert cadence(walked, agent) == pytest.approx(39 * speed + 58, rel=0.1)
    assert 60 * speed / cadence(walked, agent) == pytest.approx(0.3 * speed + 0.32, rel=0.1)
    assert np.ptp(walked.pelvis[STEADY, agent, 2]) * 1000 == pytest.approx(27 * speed - 7, rel=0.2)
    assert 15 < np.ptp(walked.arm_swing[STEADY, agent, 0]) < 46
    assert walked.knee_bend[STEADY, agent].max() == pytest.approx(73, rel=0.2)
    hand, foot = (walked.position[STEADY, agent, pair, 1] @ (1, -1) for pair in (HANDS, FEET))
    assert np.corrcoef(hand, foot)[0, 1] < -0.85


def test_a_run_has_a_persons_figures_and_leaves_the_ground(walked):
    assert cadence(walked, RUN) == pytest.approx(162, rel=0.1)
    assert np.ptp(walked.pelvis[STEADY, RUN, 2]) == pytest.approx(0.089, rel=0.2)
    assert walked.knee_bend[STEADY, RUN].max() == pytest.approx(94, rel=0.2)
    lowest = walked.clearance()[STEADY].min(axis=(2, 3))
    assert lowest[:, RUN].max() > 0.015
    assert lowest[:, list(WALKS)].max() < 0.006


def test_it_keeps_to_the_path_and_comes_to_rest_on_its_end(walked):
    travelled = VELOCITIES * (np.arange(len(walked.position)) * TICK - START).clip(0, END - START)[:, None, None]
    astray = length(walked.pelvis[..., :2] - travelled) / walked.body.size
    assert astray[STEADY].max() < 0.08
    assert astray[-1].max() < 0.07


def test_planted_feet_stay_put_and_none_enters_the_ground(walked):
    assert (walked.slide() / walked.body.size).max() < 0.008
    assert (walked.clearance().min(axis=(0, 2, 3)) / walked.body.size).min() > -0.002


def test_toes_bend_as_the_heel_rises(walked):
    assert np.degrees(walked.toes[STEADY, 1].max()) > 30


def test_knees_bend_forward_feet_never_cross_and_bones_keep_their_length(walked):
    body, position = walked.body, walked.position
    right = walked.rotation[:, :, Joint.HIPS, None, :, 0]
    thigh, shin = position[:, :, SHINS] - position[:, :, THIGHS], position[:, :, FEET] - position[:, :, SHINS]
    assert (dot(cross(thigh, shin), right) < 0).all()
    assert (length(np.diff(position[:, :, FEET], axis=2))[..., 0] / body.size).min() > 0.07
    assert np.allclose(length(position - position[:, :, PARENT]), length(body.rest - body.rest[:, PARENT]))


def test_a_steady_gait_does_not_jolt_the_hips(walked):
    assert (length(np.diff(walked.pelvis[STEADY], 2, axis=0)) / TICK**2)[:, [0, 1, RUN]].max() < 30


@pytest.mark.parametrize(
    "ground", [terrain(planes=[FLOOR, slope(18, start=1)]), terrain(stairs(0.17, 0.28, 8, start=1), [FLOOR])]
)
def test_it_climbs_turns_and_comes_down_with_its_feet_on_the_ground(ground):
    there_and_back = scripted(
        lambda agent: agent.go_to((0, 2.2 + 0.2 * int(agent.name), 0)), lambda agent: agent.go_to((0, 0, 0))
    )
    take = film(staged(3, surfaces=ground, custom_behaviour=there_and_back), 10)
    clearance = take.clearance(ground)
    assert clearance.min() > -0.02
    assert clearance.min(axis=(2, 3)).max() < 0.02
    assert take.slide(ground).max() < 0.01
    assert (np.ptp(take.pelvis[..., 2], axis=0) > 0.35).all()
    assert (take.pelvis[-1, :, 1] < 1).all()


def test_a_copy_of_a_simulation_resumes_exactly():
    simulation = staged(1, custom_behaviour=scripted(lambda agent: agent.go_to((2, 3, 0))))
    film(simulation, 1)
    twin = copy.deepcopy(simulation)
    assert np.array_equal(film(simulation, 0.5).position, film(twin, 0.5).position)


def test_it_comes_to_rest_on_stairs():
    ground = terrain(stairs(0.17, 0.28, 8, start=0.3), [FLOOR])
    take = film(staged(4, surfaces=ground, path=steadily([(0, 0.7 + 0.05 * row, 0) for row in range(4)], 0, 1.4)), 4.5)
    assert np.ptp(take.position[-120:, :, FEET], axis=0).max() < 0.005
