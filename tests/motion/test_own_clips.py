"""What is found in a clip, and bodies that stand and walk by made-up ones."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate, select
from ava_perception.basics.geometry import RIGHT, about, angle_between, length
from ava_perception.motion.body.skeleton import FOREARMS, HANDS, PARENT, UPPER_ARMS, Joint
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.motion.clips.library import Library
from ava_perception.motion.clips.study import study_of
from support.directed import beat, chair, outcomes
from support.moving import film
from support.strides import FPS, clip_from, clip_set, degrees_off, hardest, stride, walking
from support.terrain import FLOOR, slope, stairs, terrain

IDLE = stride((0, 0), frames=60)
WALK = stride()
RUN = stride((0, 3.0), frames=20, down=0.3)
LOOPS = clip_set(IDLE, WALK, RUN)
EACH_FRAME = 120 // FPS


def changed(clip, shift=0.0, turn=0.0, scale=1.0, frames=slice(None)):
    poses, yaw = select(clip.poses.copy(), frames), about(np.array([0.0, 0.0, 1.0]), np.array(turn))
    poses.position, poses.rotation = scale * poses.position @ yaw.T + shift, yaw @ poses.rotation
    return clip_from(poses)


def elbows(shot):
    shoulder, elbow, wrist = (shot.position[:, :, pair] for pair in (UPPER_ARMS, FOREARMS, HANDS))
    return np.degrees(angle_between(elbow - shoulder, wrist - elbow)).mean(axis=-1)


@pytest.mark.parametrize("velocity", [(0, 1.0), (0, -0.7), (0.4, 0.8)])
@pytest.mark.parametrize(("travels", "closes"), [(False, True), (False, False), (True, True), (True, False)])
def test_a_loops_velocity_and_contacts_are_found_however_it_was_cut(velocity, travels, closes):
    study = study_of(stride(velocity, travels=travels, closes=closes), standard_body(), True)
    assert (study.flaw, study.loops, study.is_in_place, study.contacts) == ("", True, not travels, 2)
    assert len(study.is_usable) == 32
    assert np.abs(study.velocity - velocity).max() < 0.03


def test_a_take_is_read_alike_wherever_it_lies_and_in_whatever_unit():
    take = changed(stride(cycles=5, travels=True), frames=slice(7, 150))
    plain = study_of(take, standard_body(), False)
    moved = study_of(changed(take, (300, -100, 104), 2.0, 100.0), standard_body(1, 180.0), False)
    assert (plain.flaw, plain.loops, plain.contacts) == ("", False, 9)
    assert np.array_equal(plain.frames.is_down, moved.frames.is_down)
    assert np.abs(plain.frames.trunk - moved.frames.trunk).max() < 1e-4
    assert np.abs(np.median(moved.velocity, axis=0) - (0, 1)).max() < 0.03


def test_what_is_of_no_use_has_its_reason():
    lying, waving = IDLE.poses.copy(), IDLE.poses.copy()
    lying.turn(Joint.HIPS, about(RIGHT, np.full(len(IDLE), 1.5)))
    waving.turn(Joint.UPPER_ARM_L, about(RIGHT, 2 * np.sin(np.arange(len(IDLE)) * np.pi / 10)))
    unmoved = replace(IDLE, moves=~IDLE.moves)
    slowed = replace(changed(stride(cycles=4, travels=True), frames=slice(7, 120)), fps=FPS / 5)
    useless = clip_from(lying), clip_from(waving), unmoved, slowed
    flaws = [study_of(one, standard_body(), True).flaw for one in useless]
    for flaw, word in zip(flaws, ("not on its feet", "goes nowhere", "at rest", "Scale FPS"), strict=True):
        assert word in flaw


def test_on_a_keyed_path_it_plays_the_clip_that_suits_the_speed_or_else_our_own_gait():
    take = clip_set(changed(stride(cycles=5, travels=True), frames=slice(7, 150)))
    velocities = np.array([(0, 0), (0, 1.0), (0, 3.0), (0, 1.0), (0, 0.55), (0, 1.5), (0, -0.8), (0, 1.0)])
    sets = [LOOPS, LOOPS, LOOPS, take, LOOPS, LOOPS, LOOPS, None]
    shot = film(walking(sets, path=lambda time: np.pad(velocities, ((0, 0), (0, 1))) * time), 6)
    for agent, source in enumerate((IDLE, WALK, RUN, WALK)):
        assert degrees_off(shot.position[::EACH_FRAME, agent], source.poses.position).mean() < 3, agent
    assert (elbows(shot)[:, :6] > 60).all(), "slower and faster, it keeps its style from the first frame"
    assert (elbows(shot)[:, 6:] < 50).all(), "no clip walks backward"
    assert shot.slide().max() < 0.015


@pytest.fixture(scope="module")
def sent():
    """There, a side step, and back at a run: by loops, by our own gait, and by loops on a child."""
    stops = [(4.5, (0, 3, 0), (0, 9, 0)), (7, (0.5, 3, 0), (0.5, 9, 0)), (11.5, (0.5, -4, 0), None)]
    beats = [beat("go_to", time, place, facing, agent) for agent in range(2) for time, place, facing in stops]
    return film(walking([LOOPS, None], beats), 12.5)


def test_beats_land_as_without_clips_and_no_foot_slides(sent):
    late, problems = outcomes(sent.simulation)
    assert not any(problems)
    assert np.abs(late).max() < 0.1
    assert np.array_equal(late[::2], late[1::2])
    assert sent.slide()[0] < 0.015


def test_no_change_of_clip_or_to_our_own_gait_pops(sent):
    theirs = np.max([hardest(clip.poses.position, FPS) for clip in (IDLE, WALK, RUN)], axis=0)
    ours = length(np.diff(sent.position[::EACH_FRAME, 0], 2, axis=0)) * FPS**2
    speed = length(np.diff(sent.pelvis[::EACH_FRAME, 0], axis=0))[1:] * FPS
    # No clip changes at top speed, which is more than theirs, nor as the head whips round, which theirs never does.
    turns_about = slice(7 * FPS, 7 * FPS + 8)
    is_held = speed < 3.3
    is_held[turns_about] = False
    assert is_held.mean() > 0.85
    assert (ours[is_held] < 2 * theirs).all(), ours[is_held].max(axis=0) / theirs
    assert (ours < 3 * theirs).all()
    assert (elbows(sent)[:, 0] > 60).mean() > 0.8


def test_with_no_idle_it_comes_to_a_stand_by_our_own_gait():
    shot = film(walking([clip_set(stride(down=0.45))], [beat("go_to", 3, (0, 1.5, 0))]), 5)
    assert shot.clearance()[-60:].max() < 0.005
    assert elbows(shot)[240, 0] > 60
    assert elbows(shot)[-1, 0] < 40


def test_a_crowd_of_any_sizes_shares_its_clips_and_does_not_idle_in_step():
    body = concatenate([standard_body(1, stature) for stature in (1.8, 1.8, 1.6, 2.0)])
    shot = film(walking([clip_set(IDLE, is_own=False)] * 4, body=body), 1)
    swing = shot.arm_swing[..., 0]
    assert np.ptp(swing, axis=0).min() > 0.5
    assert np.abs(swing[:, 0] - swing[:, 1]).max() > 0.5
    assert np.allclose(length(shot.position - shot.position[:, :, PARENT]), length(body.rest - body.rest[:, PARENT]))
    assert len(Library([LOOPS] * 4, body).studies) == len(LOOPS.studies)


def test_a_copy_of_a_simulation_goes_on_alike_and_shares_the_clips():
    simulation = walking([LOOPS], [beat("go_to", 3, (1, 2, 0))])
    film(simulation, 1.5)
    copied = deepcopy(simulation, {id(simulation.setup): simulation.setup})
    assert np.array_equal(film(simulation, 0.7).position, film(copied, 0.7).position)


@pytest.mark.parametrize(
    ("ground", "goal"),
    [
        (terrain(stairs(0.17, 0.28, 6, start=1.0), [FLOOR]), (0, 3.6, 1.02)),
        (terrain([], [FLOOR, slope(15, start=1.0)]), (0, 4, 3 * np.tan(np.radians(15)))),
    ],
    ids=["stairs", "slope"],
)
def test_feet_find_the_ground_in_the_clips_style(ground, goal):
    shot = film(walking([LOOPS], [beat("go_to", 7, goal)], ground=ground), 7.5)
    assert length(shot.pelvis[-1, 0] - goal - (0, 0, 0.86)) < 0.15
    assert shot.clearance(ground).min() > -0.02
    assert shot.slide(ground)[0] < 0.015
    assert (elbows(shot) > 60).mean() > 0.9


def test_it_leaves_its_clips_to_sit_and_takes_them_up_again():
    ground = terrain(chair(0.45), [FLOOR])
    beats = [beat("sit", 5, (0, 2, 0.45)), beat("go_to", 10, (0, -0.5, 0))]
    shot = film(walking([LOOPS], beats, ground=ground), 11)
    assert not any(outcomes(shot.simulation)[1])
    assert abs(shot.pelvis[5 * 120 + 30, 0, 2] - 0.55) < 0.06
    assert elbows(shot)[-1, 0] > 60
    assert hardest(shot.position[::EACH_FRAME, 0], FPS)[[Joint.HIPS, Joint.HEAD]].max() < 25
    assert shot.slide(ground)[0] < 0.015


def test_a_clip_is_carried_over_to_a_child_whose_arms_hang_at_rest():
    child = standard_body(1, 1.1)
    rest, down = child.rest.copy(), about(np.array([0.0, 1.0, 0.0]), np.array([-1.0, 1.0]))
    for pair in (FOREARMS, HANDS):
        rest[0, pair] = rest[0, UPPER_ARMS] + (down @ (rest[0, pair] - rest[0, UPPER_ARMS])[..., None])[..., 0]
    turned = {name: (down @ getattr(child, name)[..., None])[..., 0] for name in ("elbow_axis", "palm", "fingertip")}
    speed = (1.1 / 1.8) ** 0.5
    sets = [clip_set(IDLE, WALK, is_own=False)]
    shot = film(walking(sets, body=replace(child, rest=rest, **turned), path=lambda time: [(0, speed * time, 0)]), 2)
    assert degrees_off(shot.position[:, 0], WALK.poses.position).mean() < 3
    assert shot.slide()[0] < 0.01


def test_its_pace_is_its_walks_unless_it_is_given_another():
    paces = [walking([LOOPS], **given).setup.settings.walk.walk_speed[0] for given in ({}, {"walk_speed": 0.7})]
    assert paces == pytest.approx([1.0, 0.7], abs=0.02)
    assert walking([clip_set(IDLE)]).setup.settings.walk.walk_speed[0] == 1.2
