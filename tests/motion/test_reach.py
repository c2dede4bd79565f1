"""Reaching and catching, on the standard skeleton."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.geometry import angle_between, cross, dot, length, rotate, unit
from ava_perception.motion.body.limbs import palm_centres
from ava_perception.motion.body.skeleton import ARM_JOINTS, FOREARMS, HANDS, UPPER_ARMS, Joint
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation import presets
from support.core import run, simulation, speeds
from support.prediction import motions
from support.throws import catchers, generated_throws, hand_contacts, recorded_throws

CATCHER = presets.find("catcher")


def palms(sim):
    return palm_centres(sim.setup.body, sim.pose)


def toss(time, x=0.1):
    """Gets to (x, 0.45, 1.35) at 0.9 s."""
    return [x, 0.45 + 4 * (0.9 - time), 1.35 + 4.4 * time - 4.9 * time**2]


def test_it_gets_a_hand_to_recorded_throws_wherever_it_stands(samples):
    tracks, rng = motions.read_tracks(samples / "tracks" / "ball_throws_bounce.csv"), np.random.default_rng(5)
    paths = np.concatenate([recorded_throws(tracks, 4, rng, wait) for wait in (0.0, 0.4)])
    assert np.isfinite(hand_contacts(catchers(paths, 0.04))).mean() >= 0.93


def test_it_gets_a_hand_to_lobs_and_throws():
    rng = np.random.default_rng(6)
    paths = np.concatenate([generated_throws(16, speeds, rng) for speeds in ((3, 6), (6, 9), (9, 12))])
    assert np.isfinite(hand_contacts(catchers(paths, 0.04))).mean() >= 0.93


def test_the_hands_wait_at_the_predicted_point_with_palms_to_the_ball_and_close_on_it():
    def sized(sample, time):
        return replace(sample, axes=np.array([0.035, 0.11])[:, None, None, None] * np.eye(3))

    sim = simulation(toss, agents=2, profile=CATCHER, change=sized)
    run(sim, 0.75)
    used = sim.acting.intent.grasping.copy()
    assert used.tolist() == [[False, True], [True, True]]
    path = np.array([toss(time) for time in np.linspace(0.8, 1.0, 50)])
    assert (length(palms(sim)[used][:, None] - path).min(axis=1) < [0.05, 0.13, 0.13]).all()
    assert (length(palms(sim) - toss(0.75)) > 0.5).all()
    facing = rotate(sim.pose.rotation[:, HANDS], sim.setup.body.palm)
    assert (dot(facing, unit(toss(0.75) - palms(sim)))[used] > 0.4).all()
    assert sim.pose.grip.max() < 0.15
    run(sim, 0.25)
    assert sim.pose.grip[used].min() > 0.3


def test_the_hand_arrives_on_a_still_stimulus_and_the_torso_helps_with_a_far_one():
    places = np.array([[0.3, 0.45, 1.3], [-0.5, 0.2, 1.8], [0.0, 0.35, 1.1], [0.7, 0.1, 1.2], [0.2, 0.78, 1.3]])
    stature = np.array([1.8] * 5 + [0.1, 30.0])
    size = stature[:, None] / 1.8
    body = concatenate([standard_body(1, one) for one in stature])
    places = places[[0, 1, 2, 3, 4, 0, 0]] * size

    def sized(sample, time):
        return replace(sample, axes=sample.axes * size[..., None, None])

    sim = simulation(places[:, None], agents=7, radius=0.03, body=body, profile=CATCHER, change=sized)
    # The giant is four times as slow as an adult.
    run(sim, 3.5)
    gaps = run(sim, 0.5, lambda sim: (length(palms(sim) - places[:, None]) / size).min(axis=1))
    assert gaps.max() < 0.075
    lean = np.degrees(angle_between(sim.pose.rotation[:, Joint.CHEST, :, 2], np.array([0.0, 0.0, 1.0])))
    assert lean[0] < 5 and lean[4] > 15


def test_what_is_far_behind_or_huge_is_left_alone():
    def sized(sample, time):
        return replace(sample, axes=np.array([0.1, 0.1, 0.6])[:, None, None, None] * np.eye(3))

    sim = simulation([[[0, 2, 1.4]], [[0, -0.5, 1.4]], [[0, 0.9, 1.4]]], agents=3, profile=CATCHER, change=sized)
    run(sim, 1.0)
    assert np.abs(sim.pose.local_rotations()[:, ARM_JOINTS] - np.eye(3)).max() < 1e-9


def test_the_elbow_never_pops_through_full_reach_and_across_the_chest():
    starts = np.array([[0.2, 0.3, 1.4], [0.9, 0.1, 1.4], [0.7, 0.3, 1.0], [0.3, 0.45, 1.0], [0.3, 0.3, 1.6]])
    ends = np.array([[0.2, 1.0, 1.4], [-0.5, 0.3, 1.4], [-0.35, 0.35, 2.0], [0.2, 0.1, 2.2], [-0.3, 0.15, 0.95]])

    def places(time):
        return (starts + (ends - starts) * (1 - np.cos(np.pi * max(time - 1, 0) / 1.5)) / 2)[:, None]

    sim = simulation(places, agents=5, radius=0.03, profile=CATCHER, hands="right")
    run(sim, 1.0)
    poses = [sim.step() or sim.pose for _ in range(360)]
    position, rotation = np.array([pose.position for pose in poses]), np.array([pose.rotation for pose in poses])
    shoulder, elbow, wrist = (position[:, :, pair][:, :, 1] for pair in (UPPER_ARMS, FOREARMS, HANDS))
    hinge = rotate(rotation[:, :, Joint.UPPER_ARM_R], sim.setup.body.elbow_axis[:, 1])
    assert dot(cross(elbow - shoulder, wrist - elbow), hinge).min() > 0
    assert length(np.diff(elbow, 2, axis=0)).max() < 0.012
    assert speeds(rotation[:, :, ARM_JOINTS]).max() < 900
    assert length(wrist - shoulder).max() == pytest.approx(0.56, abs=0.015)
