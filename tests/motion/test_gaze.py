"""Eyes, head and lids, on the standard skeleton."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.geometry import UP, about, angle_between, length, rotate, spherical_frame
from ava_perception.motion.body.skeleton import EYES, LEG_JOINTS, Joint
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.motion.gaze.aim import Direction
from ava_perception.simulation import presets
from support.core import EYE, around, eye_error, run, simulation, speeds, yaw

OBSERVER = presets.find("observer")


def lacking(*joints):
    body = standard_body()
    body.present[:, list(joints)] = False
    return body


def head_error(sim):
    pose = sim.pose
    toward = sim.world.position[:, 0] - pose.position[:, EYES].mean(axis=1)
    return np.degrees(angle_between(pose.rotation[:, Joint.HEAD, :, 1], toward))


@pytest.mark.parametrize("radius", [0.0, 0.3])
def test_the_eyes_settle_on_a_still_target_and_stay(radius):
    cases = [(turn, tilt, stature) for turn in (0, 90, 180) for tilt in (0, 30) for stature in (0.02, 1.8, 155)]
    turn, tilt, stature = np.transpose(cases)
    facing = about(UP, np.radians(turn))
    places = rotate(facing, np.array([around(45, 2, one) for one in tilt]) * stature[:, None] / 1.8)
    body = concatenate([standard_body(1, one) for one in stature])

    def sized(sample, time):
        return replace(sample, axes=sample.axes * stature[:, None, None, None] / 1.8)

    sim = simulation(
        places[:, None], agents=18, radius=radius, body=body, facing=facing, change=sized, profile=OBSERVER
    )
    run(sim, 1.0)
    assert run(sim, 3.0, eye_error).max() < 0.5


def test_rigs_that_lack_parts_still_look():
    others = [joint for joint in Joint if joint != Joint.HEAD]
    quadruped = replace(lacking(Joint.EYE_L, Joint.EYE_R), has_arms=np.array([False]), has_legs=np.array([False]))
    body = concatenate([lacking(Joint.EYE_L, Joint.EYE_R), lacking(*others), quadruped, lacking(Joint.NECK)])
    sim = simulation(around(45, 3, 20), agents=4, body=body, behaviour=["look", "look", "reach", "look"])
    run(sim, 1.2)
    assert (head_error(sim)[:3] < 3).all()
    assert eye_error(sim)[3] < 0.5
    assert abs(yaw(sim.pose.rotation[2, Joint.CHEST])) < 1e-6
    np.testing.assert_allclose(sim.pose.local_rotations()[3, Joint.NECK], np.eye(3), atol=1e-9)


def test_a_tilted_camera_pans_with_a_level_horizon():
    body = lacking(*(joint for joint in Joint if joint != Joint.HEAD))
    sim = simulation([-3, 3, 0], body=body, facing=spherical_frame(np.zeros(1), np.radians([-40])))
    run(sim, 1.2)
    assert head_error(sim)[0] < 3
    assert abs(sim.pose.rotation[0, Joint.HEAD, 2, 0]) < 1e-4


def test_the_eyes_lead_and_counter_rotate_while_head_neck_and_spine_share_the_turn():
    sim = simulation(around(40), agents=20)
    joints = [Joint.EYE_L, Joint.HEAD, Joint.NECK, Joint.CHEST]
    turns = run(sim, 1.2, lambda sim: yaw(sim.pose.rotation[:, joints]))
    eyes_start, head_start = (np.abs(turns[..., :2] - turns[0, :, :2]) > 0.3).argmax(axis=0).T / 120
    assert 0.17 < eyes_start.mean() < 0.23
    assert eyes_start.std() > 0.01
    assert 0.04 < (head_start - eyes_start).mean() < 0.14
    eye, head, neck, chest = turns[-1].T
    assert (chest > 0).all() and (chest < neck).all() and (neck < head).all()
    assert head / eye == pytest.approx(0.7, abs=0.05)
    assert ((turns[..., 0] - turns[..., 1]).max(axis=0) > eye - head + 15).all()
    np.testing.assert_allclose(sim.pose.position[:, LEG_JOINTS], sim.sample.base.position[:, LEG_JOINTS], atol=1e-12)


def test_reaction_time_sets_when_the_eyes_move():
    sim = simulation(around(30), agents=40, reaction_time=[0.15, 0.5] * 20, idle_glances=0)
    start = (run(sim, 1.0, eye_error) < 25).argmax(axis=0) / 120
    assert start.reshape(-1, 2).mean(axis=0) == pytest.approx([0.17, 0.52], abs=0.05)


def test_a_target_that_jumps_is_met_by_one_saccade_after_a_latency():
    jumps = [5, 10, 20, 45] * 3
    sim = simulation(lambda time: [[around(jump * (time > 1))] for jump in jumps], agents=12, profile=OBSERVER)
    run(sim, 1.0)
    turns = run(sim, 0.6, lambda sim: yaw(sim.pose.rotation[:, Joint.EYE_L]))
    assert 0.15 < (np.abs(turns - turns[0]) > 0.5).argmax(axis=0).mean() / 120 < 0.25
    assert (turns.max(axis=0) < 1.25 * np.array(jumps)).all()
    assert eye_error(sim).max() < 1


def test_the_eyes_converge_on_a_near_target():
    sim = simulation(around(0, 0.3), radius=0.01)
    run(sim, 1.0)
    assert yaw(sim.pose.rotation[0, EYES]) == pytest.approx([-6.3, 6.3], abs=0.3)


def test_slow_targets_are_pursued_smoothly_and_fast_ones_with_catch_up_saccades():
    def places(time):
        return [[around(size * np.sin(rate * time))] for size, rate in ((20, 1.0), (45, 4.0))]

    sim = simulation(places, agents=2)
    run(sim, 1.0)
    began, error = run(sim, 2.0, lambda sim: [sim.gaze.eyes.saccade_began, eye_error(sim)]).swapaxes(0, 1)
    slow, fast = np.count_nonzero(np.diff(began, axis=0), axis=0)
    assert slow <= 1 and error[:, 0].mean() < 1.5
    assert fast >= 4


def test_the_eyes_jump_ahead_to_a_predicted_bounce():
    landing = np.sqrt(2 * 2.89 / 9.81)

    def ball(time):
        return [2 * time - 1, 5, max(3 - 9.81 * time**2 / 2, 0.11)]

    sim = simulation(ball, agents=20)
    run(sim, landing - 0.06)
    line = sim.pose.rotation[:, Joint.EYE_L, :, 1]
    to_bounce, to_ball = (angle_between(line, np.subtract(ball(time), EYE)) for time in (landing, sim.time))
    assert (to_bounce < to_ball).mean() > 0.7


def test_the_head_keeps_its_limits_when_a_ball_orbits_and_lobs_overhead():
    influence = np.repeat([1.0, 0.5], 4)

    def ball(time):
        if time < 2.5:
            return around(288 * time, 2)
        return np.add(EYE, [0.02, 2 - 3 * (time - 2.5), 6.5 * (time - 2.5) - 4.9 * (time - 2.5) ** 2])

    def change(sample, time):
        return replace(sample, influence=sample.influence * influence[:, None], loudness=np.array([[70.0]]))

    sim = simulation(ball, agents=8, change=change, alertness=1.0, head_speed=[400, 580] * 4)
    heads = run(sim, 4.0, lambda sim: sim.pose.rotation[:, Joint.HEAD])
    assert 100 < speeds(heads).max() < 600
    assert heads[..., 2, 2].min() > 0.45
    assert (np.abs(yaw(heads)) < 112 * influence).all()


def test_it_blinks_at_a_human_rate_and_glances_about_when_idle():
    sim = simulation(around(180), agents=100, glimpse_rate=10, blink_rate=[17] * 99 + [0])
    lids, turn = run(sim, 6.0, lambda sim: [sim.pose.lids, yaw(sim.pose.rotation[:, Joint.EYE_L])]).swapaxes(0, 1)
    blinks = (np.diff((lids > 0.9).astype(int), axis=0) > 0).sum(axis=0)
    assert blinks[:99].mean() * 10 == pytest.approx(17, abs=3)
    assert blinks[99] == 0
    assert np.median(np.ptp(turn, axis=0)) > 3 and np.abs(turn).max() < 9


def test_the_lids_follow_the_gaze():
    sim = simulation([[around(0, 3, -40)], [around(0, 3, 40)]], agents=2, blink_rate=0)
    run(sim, 1.0)
    assert sim.pose.lids[0] > 0.08 and sim.pose.lids[1] < -0.08


def test_look_at_this_now_overrides_attention_and_then_lets_go():
    def change(sample, time):
        return replace(sample, directed=Direction(around(-50)[None], np.array([float(0.8 < time < 1.6)])))

    sim = simulation(around(30), change=change)
    run(sim, 1.5)
    assert length(sim.gaze.point - around(-50)) < 0.03
    run(sim, 1.0)
    assert eye_error(sim) < 0.5


def test_at_no_influence_the_character_is_left_alone():
    def change(sample, time):
        return replace(sample, influence=0 * sample.influence)

    sim = simulation([0.3, 0.5, 1.3], change=change, behaviour="reach")
    run(sim, 0.8)
    np.testing.assert_allclose(sim.pose.rotation, sim.sample.base.rotation, atol=1e-9)
