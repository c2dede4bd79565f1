"""Standing, turning, and whose body it is. The figures are those that docs/measurements.md gives for people."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.geometry import UP, about, angle_between, length, rotate, turn_matrix
from ava_perception.motion.body.parts import Part, mask_of
from ava_perception.motion.body.skeleton import (
    ARM_JOINTS,
    FEET,
    FOREARMS,
    HANDS,
    LEG_JOINTS,
    UPPER_ARMS,
    Joint,
    rest_pose,
)
from support.core import around, sounding
from support.keeping import shaped_body
from support.moving import film, staged

ABOUT_TURN, QUARTER_TURN, GLANCE, AWKWARD = range(4)


@pytest.fixture(scope="module")
def waiting():
    return film(staged(6, body=concatenate([shaped_body(3), shaped_body(3, droop=45)])), 12)


@pytest.fixture(scope="module")
def turning():
    places = np.array([around(azimuth, 4) for azimuth in (178, -100, 30, 60)])
    return film(staged(4, places[:, None], change=sounding(95, 0.5, 0.8)), 4.5)


def test_arms_hang_on_the_first_frame_from_a_t_or_an_a_pose(waiting):
    arms = waiting.position[0][:, HANDS] - waiting.position[0][:, UPPER_ARMS]
    assert (arms[..., 2] / length(arms) < -0.96).all()


def test_it_drifts_as_people_do_and_no_two_in_step(waiting):
    sideways, forward, _ = waiting.pelvis.std(axis=0).T * 1000
    assert ((sideways > 1) & (sideways < 32)).all()
    assert ((forward > 3) & (forward < 20)).all()
    assert sideways.max() > 10, "one of them shifts its weight"
    breath = np.diff(waiting.position[:, :, Joint.NECK, 1], 2, axis=0)
    assert np.abs(np.corrcoef(breath.T) - np.eye(6)).max() < 0.8
    assert waiting.slide().max() < 0.002


def test_it_turns_round_as_fast_as_a_person_in_as_many_steps(turning):
    for agent, seconds, steps in ((ABOUT_TURN, 0.9, (4,)), (QUARTER_TURN, 0.65, (2, 3))):
        assert np.ptp(turn_times(turning, agent, Joint.HIPS, (0.1, 0.9))) == pytest.approx(seconds, rel=0.2)
        assert len(turning.lift_offs(agent)) in steps
    assert turning.slide().max() < 0.005


def test_it_turns_on_soft_knees_with_loose_and_unlike_arms(turning):
    halfway = 48 + round(120 * turn_times(turning, ABOUT_TURN, Joint.HIPS, [0.5])[0])
    shoulder, elbow, wrist = (turning.position[:, ABOUT_TURN, pair] for pair in (UPPER_ARMS, FOREARMS, HANDS))
    elbows, knees = np.degrees(angle_between(elbow - shoulder, wrist - elbow)), turning.knee_bend[:, ABOUT_TURN]
    assert elbows[halfway].min() > 35 > elbows[-1].max()
    assert np.ptp(elbows[halfway]) > 5
    assert knees[halfway].min() > 20 > knees[-1].min()


def turn_times(take, agent, joint, shares):
    heading = take.heading(joint)[48:, agent]
    done = (heading - heading[0]) / (heading[-1] - heading[0])
    return np.array([np.argmax(done > share) / 120 for share in shares])


def test_eyes_lead_then_head_chest_and_hips(turning):
    order = Joint.EYE_L, Joint.HEAD, Joint.CHEST, Joint.HIPS
    eyes, head, chest, hips = (turn_times(turning, QUARTER_TURN, joint, [0.4])[0] for joint in order)
    assert eyes < head < chest < hips
    assert 0.15 < hips - head < 0.5


def test_no_twist_is_held_but_a_glance_moves_no_foot(turning):
    twist = np.abs(turning.heading(Joint.HEAD) - turning.heading(Joint.HIPS))
    assert twist[-1].max() < 35
    assert (twist > 70).sum(axis=0).max() < 120
    assert not len(turning.lift_offs(GLANCE))
    assert len(turning.lift_offs(AWKWARD))


def test_keyed_to_no_liveliness_it_steps_back_and_rests():
    def change(sample, time):
        return replace(sounding(95, 0.1, 0.4)(sample, time), liveliness=np.array([float(time < 2)]))

    take = film(staged(1, [around(110)], change=change), 6)
    assert take.heading(Joint.HIPS).max() > 80
    assert take.slide().max() < 0.01
    own = take.simulation.sample.base
    assert np.allclose(take.position[-1, :, LEG_JOINTS], own.position[:, LEG_JOINTS], atol=1e-9)
    assert np.allclose(take.simulation.pose.local_rotations()[:, ARM_JOINTS], np.eye(3), atol=1e-9)


def test_the_users_parts_are_left_alone_and_the_rest_live():
    theirs = np.array([mask_of(Part.LEGS), mask_of(Part.ARM_L)])
    take = film(staged(2, [around(120)], change=sounding(95, 0.1, 0.4), theirs=theirs), 2.5)
    own, local = take.simulation.sample.base, take.simulation.pose.local_rotations()
    assert np.allclose(take.position[:, 0, LEG_JOINTS], own.position[0, LEG_JOINTS], atol=1e-9)
    assert take.position[-1, 0, HANDS, 2].max() < 1.0
    assert np.allclose(local[1, Joint.CLAVICLE_L : Joint.CLAVICLE_R], np.eye(3), atol=1e-9)
    assert take.position[-1, 1, Joint.HAND_R, 2] < 1.0
    assert take.heading(Joint.HIPS)[-1, 1] > 90


def test_one_that_a_boat_carries_stands_on_its_deck():
    def deck(time):
        return turn_matrix(np.array([[20 * time, 5 * np.sin(2 * time), 0.0]])), np.array(
            [[3 * time, time, 0.3 * np.sin(time)]]
        )

    def change(sample, time):
        (turn, place), carrier = deck(time), np.eye(4)[None].copy()
        carrier[:, :3, :3], carrier[:, :3, 3] = 2 * turn, place
        return replace(sample, base=rest_pose(shaped_body(1), place, turn), carrier=carrier)

    take = film(staged(1, change=change), 3)
    on_deck = np.array(
        [(take.position[tick, 0, FEET] - deck(tick / 120)[1]) @ deck(tick / 120)[0][0] for tick in range(360)]
    )
    assert np.ptp(on_deck, axis=0).max() < 0.01


def test_a_cut_moves_it_whole_and_lying_down_leaves_its_legs_alone():
    def change(sample, time):
        places = np.array([[0.0, 8.0 * (time > 0.5), 0.0], [0.0, 0.0, 0.5]])
        turns = np.array([about(UP, np.array(2.0 * (time > 0.5))), turn_matrix(np.array([0.0, 0.0, -90.0]))])
        return replace(sample, base=rest_pose(shaped_body(2), places, turns))

    take = film(staged(2, change=change), 1)
    own = take.simulation.sample.base
    assert length(take.position[62, 0, FEET] - own.position[0, FEET]).max() < 0.05
    assert rotate(take.rotation[62, 0, Joint.HIPS], own.rotation[0, Joint.HIPS, 1])[1] > 0.99
    assert np.allclose(take.position[:, 1, LEG_JOINTS], own.position[1, LEG_JOINTS], atol=1e-9)
