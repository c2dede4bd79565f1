"""Sitting down, what a seated body does, and getting up."""

import numpy as np
import pytest
from ava_perception.basics.geometry import length
from ava_perception.motion.body.skeleton import FEET, HANDS, SHINS, THIGHS, UPPER_ARMS, Joint
from ava_perception.motion.requests.problems import Problem
from support.directed import beat, chair, directed, outcomes
from support.moving import film, scripted, sized, staged
from support.terrain import FLOOR, terrain

SECOND, FRAME = 120, 1 / 24
HEIGHTS = np.array([0.2, 0.35, 0.45, 0.6, 0.8, 0.45])
PLACES = np.column_stack([6.0 * np.arange(len(HEIGHTS)), np.full(len(HEIGHTS), 1.5), HEIGHTS])
TABLE = ((PLACES[-1, 0] - 0.5, 0.4, 0.71), (PLACES[-1, 0] + 0.5, 1.12, 0.75))
SITS, SEATED, STANDS = 7 * SECOND, 9 * SECOND, 12 * SECOND


@pytest.fixture(scope="module")
def take():
    """The last chair is at a table."""
    ground = terrain([TABLE, *(box for x, y, z in PLACES for box in chair(z, y, x))], [FLOOR])
    beats = [beat("sit", 7, place, agent=one) for one, place in enumerate(PLACES)]
    beats += [beat("stand", 12, agent=one) for one in range(len(PLACES))]
    return film(directed(beats, ground, starts=PLACES * [1, 0, 0] + (1, 1, 0)), 13)


def test_it_meets_each_seat_on_time_and_rises_on_time(take):
    above = take.pelvis[..., 2] - HEIGHTS - take.body.seat_depth
    assert outcomes(take.simulation) == (pytest.approx([0] * 12, abs=FRAME), [Problem.NONE] * 12)
    assert np.abs(above[SITS:SEATED]).max() < 0.025
    assert (above[SITS - 15] - above[SEATED]).min() > 0.015
    assert np.abs(take.pelvis[SEATED, :, :2] - PLACES[:, :2]).max() < 0.18
    assert take.pelvis[STANDS, :, 2].min() > 0.92 > take.pelvis[STANDS - 60, :, 2].max()


def test_its_feet_stay_put_on_the_ground_or_hang(take):
    lowest = take.clearance()[SEATED].min(axis=-1)
    assert np.abs(lowest[HEIGHTS < 0.7]).max() < 0.005
    assert lowest[HEIGHTS > 0.7].min() > 0.2
    assert take.slide().max() < 0.01
    assert take.clearance().min() > -0.005


def test_it_leans_as_people_do_and_nothing_jerks(take):
    trunk = take.position[:, :, UPPER_ARMS].mean(axis=2) - take.pelvis
    lean = np.degrees(np.arccos(trunk[..., 2] / length(trunk)))
    for deepest in (lean[:SEATED].max(axis=0), lean[SEATED:, HEIGHTS < 0.5].max(axis=0)):
        assert 30 < deepest.min() <= deepest.max() < 48
    assert lean[SEATED:, HEIGHTS > 0.7].max() == pytest.approx(21, abs=4)
    assert lean[SEATED].max() < 10
    assert length(np.diff(take.position[SITS - 150 :: 4], 2, axis=0)).max() * 30**2 < 20


def test_its_hands_rest_on_its_lap_or_on_the_table(take):
    wrists, hips, knees = (take.position[SEATED, :, joints] for joints in (HANDS, THIGHS, SHINS))
    assert length(wrists - (hips + knees) / 2)[1:-1].max() < 0.2
    assert wrists[-1, :, 2] == pytest.approx([0.78, 0.78], abs=0.015)
    assert wrists[-1, :, 1].max() < TABLE[1][1]


def test_seated_it_faces_by_twisting_and_gets_up_for_what_is_behind():
    beats = [beat("sit", 5, (0, 1.5, 0.45), agent=one) for one in (0, 1)]
    beats += [beat("face", 9, (3, 0, 1)), beat("face", 9, (0, 6, 1), agent=1)]
    take = film(simulation := directed(beats, terrain(chair(0.45, 1.5), [FLOOR])), 9.2)
    assert outcomes(simulation)[0].max() < FRAME
    assert (take.pelvis[-1, :, 2] > 0.9).tolist() == [False, True]
    assert (take.heading(Joint.CHEST) - take.heading(Joint.HIPS))[-1, 0] == pytest.approx(40, abs=5)


def test_a_behaviour_sits_takes_a_cup_and_throws_it_seated_and_then_walks_off():
    behaviour = scripted(
        lambda agent: agent.ask("sit", (0, 1.5, 0.45)),
        lambda agent: agent.pick_up(agent.belief("0")),
        lambda agent: agent.throw((0, -2, 0.5)),
        lambda agent: agent.go_to((2, 0, 0)),
    )
    ground = terrain([*chair(0.45, 1.5), ((0.3, 0.8, 0.56), (0.6, 1.1, 0.6))], [FLOOR])
    more = {"change": sized([[[0.04] * 3]]), "surfaces": ground, "memory_span": 60}
    take = film(staged(1, [(0.4, 1.0, 0.64)], loose=True, custom_behaviour=behaviour, **more), 14)
    (holding,) = (take.held[:, 0] == 0).nonzero()
    assert not take.problem.any()
    assert np.ptp(take.pelvis[holding[0] : holding[-1]], axis=0).max() < 0.02
    assert take.pelvis[holding[0], 0, 2] < 0.56
    assert length(take.things[:, 0, 0] - (0, -2, 0.5)).min() < 0.1
    assert take.pelvis[-1, 0] == pytest.approx((2, 0, 0.93), abs=0.1)


def test_with_no_floor_its_feet_keep_off_the_chair():
    starts = [(0, 0, 0), (1.5, 1, 0), (-1, 3, 0)]
    beats = [beat("sit", 7, (0, 1.5, 0.45), agent=one) for one in range(3)]
    take = film(simulation := directed(beats, terrain(chair(0.45, 1.5)), starts=starts), 7.1)
    assert outcomes(simulation)[0].max() < FRAME
    assert take.clearance().min(axis=(2, 3)).max() < 0.02


def test_what_cannot_be_sat_on_is_refused_before_it_sets_off():
    beats = [beat("sit", 3, (0, 2, 1.3)), beat("sit", 3, (4, 0, 0), agent=1)]
    take = film(simulation := directed(beats, terrain(chair(1.3), [FLOOR])), 3)
    assert outcomes(simulation)[1] == [Problem.SEAT_TOO_HIGH, Problem.NO_SEAT]
    assert np.ptp(take.pelvis, axis=0).max() < 0.05


def test_it_edges_between_a_sofa_and_its_table_and_out_again():
    sofa = [((-1, -1.1, 0), (1, -0.4, 0.44)), ((-1, -0.54, 0.44), (1, -0.36, 0.85))]
    ground, start = terrain([*sofa, ((-0.7, -2.0, 0), (0.7, -1.5, 0.44))], [FLOOR]), (1.8, -1.3, 0)
    shot = film(directed([beat("sit", 6.5, (0, -0.85, 0.44)), beat("go_to", 12, start)], ground, starts=[start]), 12.2)
    late, problems = outcomes(shot.simulation)
    assert not any(problems)
    assert np.abs(late).max() < 1 / 24
    assert np.abs(shot.pelvis[800, 0, :2] - (0, -0.85)).max() < 0.06
    shins = shot.position[:, 0][:, [16, 17, 19, 20]]
    assert not ((np.abs(shins[..., 0]) < 0.7) & (shins[..., 1] < -1.5) & (shins[..., 2] < 0.44)).any()


def test_one_who_arrives_in_a_hurry_sits_with_its_feet_together():
    ground, starts = terrain(chair(0.45), [FLOOR]), [(x, 0.0, 0.0) for x in (-2.6, -2.3, -2.0, 2.0, 2.3, 2.6)]
    beats = [beat("sit", 3, (0, 2, 0.45), agent=agent) for agent in range(len(starts))]
    feet = film(directed(beats, ground, starts=starts), 5.5).position[-1][:, FEET]
    assert np.abs(feet[:, 0, 1] - feet[:, 1, 1]).max() < 0.25


def test_with_little_time_it_slides_in_at_a_table():
    ground = terrain([*chair(0.45), ((-0.55, 0.775, 0.72), (0.55, 1.525, 0.76))], [FLOOR])
    beats = [beat("sit", 3.5, (0, 2, 0.45), agent=agent) for agent in range(2)]
    take = film(simulation := directed(beats, ground, starts=[(-1.6, 0.3, 0), (1.6, 2.8, 0)]), 4)
    assert outcomes(simulation)[0].max() < FRAME
    assert np.abs(take.pelvis[-1, :, :2] - (0, 1.95)).max() < 0.1
    assert np.abs(take.position[-1][:, FEET, 0]).max() < 0.28
