"""Walkers among walls and among each other, measured on the pose."""

import numpy as np
import pytest
from ava_perception.basics.geometry import heading_of, length, wrapped
from ava_perception.motion.body.skeleton import FEET, Joint
from ava_perception.motion.requests.problems import Problem
from support.streets import all_at, counterflow, doorway, flow_at_door, gaps, street, two_storeys, walk, wall
from support.terrain import FLOOR, terrain

HIPS = Joint.HIPS


def clearance(points, boxes):
    low, high = np.array(boxes).swapaxes(0, 1)
    return length(np.clip(points[..., None, :], low, high) - points[..., None, :]).min()


def test_ten_walkers_cross_a_house_of_two_storeys():
    boxes, places = two_storeys(np.random.default_rng(3))
    ground, goals = terrain(boxes, [FLOOR]), places[10:20]
    poses = walk(street(places[:10], goals, ground), 60, all_at(goals))
    assert all_at(goals)(poses[-1, :, HIPS])
    assert gaps(poses).min() > 0.35
    assert clearance(poses[::3, :, [HIPS, Joint.CHEST, Joint.HEAD]], boxes) > 0.12
    feet = poses[::5, :, FEET]
    drops = ground.cast(feet.reshape(-1, 3), feet.reshape(-1, 3) - (0, 0, 1))[0].reshape(feet.shape[:-1])
    # An ankle is 8 cm up, and rises as the heel does. It may be over the tread below the one that its toes are on.
    assert drops.min(axis=2).max() < 0.4


def test_forty_in_counterflow_keep_apart_and_get_through():
    simulation, side = counterflow(40, width=4, seed=0)
    poses = walk(simulation, 12, lambda hips: hips[side > 0, 1].max() < hips[side < 0, 1].min())
    assert simulation.time < 12
    assert gaps(poses).min() > 0.35


@pytest.mark.parametrize(("width", "people"), [(0.7, 1.67), (1.2, 2.35)])
def test_a_door_lets_through_about_as_many_as_it_does_people(width, people):
    flow, poses = flow_at_door(width, 14, seed=0)
    assert flow == pytest.approx(people, rel=0.3)
    assert gaps(poses).min() > 0.35
    assert clearance(poses[:, :, HIPS], doorway(width)) > 0.12


def test_it_gives_way_early_to_one_that_it_sees_and_only_by_touch_to_one_that_it_does_not():
    goals = np.array([(0, 3, 0), (0.1, -3, 0)])
    seeing, blind = (street(goals[::-1], goals, vision_range=metres) for metres in (60, 0.1))
    looks = []
    wide = walk(seeing, 4, lambda hips: looks.append(seeing.acting.intent.look[0].copy()))
    close = walk(blind, 8, all_at(goals))
    assert 0.6 < gaps(wide).min() < 1.1
    assert np.nanmax(np.array(looks)[:, 2]) > 1.5, "It glances at the other's face"
    near = (gaps(close)[:, 0, 1] < 1.1).argmax()
    assert np.abs(close[:near, :, HIPS, 0] - 0.05).max() < 0.1
    assert gaps(close).min() > 0.35
    assert all_at(goals)(close[-1, :, HIPS])


def test_two_who_squeeze_past_turn_their_shoulders():
    goals = np.array([(0, 2.5, 0), (0, -2.5, 0)], float)
    passage = terrain([wall((x, -9), (x, 9)) for x in (-0.55, 0.55)], [FLOOR])
    poses = walk(street(-goals, goals, passage), 8, all_at(goals))
    assert all_at(goals)(poses[-1, :, HIPS])
    level = np.abs(poses[:, 0, HIPS, 1] - poses[:, 1, HIPS, 1]).argmin()
    across = poses[level, :, Joint.UPPER_ARM_L] - poses[level, :, Joint.UPPER_ARM_R]
    assert np.degrees(np.abs(wrapped(heading_of(across) - [np.pi / 2, -np.pi / 2]))).min() > 20


def test_of_two_who_meet_in_a_narrow_passage_one_backs_out():
    goals = np.array([(0, 2.2, 0), (0, -2.2, 0)], float)
    poses = walk(street(-goals, goals, terrain(doorway(0.6, thickness=1.2), [FLOOR])), 20, all_at(goals))
    assert all_at(goals)(poses[-1, :, HIPS])
    assert gaps(poses).min() > 0.35


def test_six_sent_to_one_place_stand_round_it():
    starts = [(2.5 * np.cos(turn), 2.5 * np.sin(turn), 0) for turn in range(6)]
    simulation = street(starts, np.zeros((6, 3)))
    poses = walk(simulation, 7)
    assert gaps(poses).min() > 0.35
    assert length(poses[-1, :, HIPS, :2]).max() < 1.3
    assert length(poses[-1, :, HIPS] - poses[-10, :, HIPS]).max() < 0.05
    assert not simulation.acting.intent.problem.any()


def test_where_there_is_no_way_it_says_so_and_stays():
    simulation = street(
        [(0, -2, 0)], [np.array((0, 2.0, 0))], terrain([((-3, -3, -1), (3, -1, 0)), ((-3, 0, -1), (3, 3, 0))])
    )
    poses = walk(simulation, 1)
    assert simulation.acting.intent.problem[0] == Problem.NO_WAY
    assert length(poses[-1, 0, HIPS, :2] - (0, -2)) < 0.05


def test_a_stranger_tries_a_dead_end_turns_back_and_remembers():
    """A block parts two lanes. The nearer one may be shut round its corner, where that cannot be seen from afar."""
    yard = [((-3, -2, -1), (5, 6, 0)), ((-1.5, 0, 0), (3.5, 3, 2.5)), ((-0.2, 3, 0), (0, 4.4, 2.5))]
    yard += [wall((-3, 4.5), (-1.2, 4.5)), wall((-3, 4.5), (-3, 6))]
    gate, goal = wall((-1.2, 4.5), (0, 4.5)), np.array((0.8, 5.3, 0))

    def way(boxes, seconds, **values):
        simulation = street([(-1.2, -1.2, 0)], [goal], terrain(boxes), headings=[0.0], **values)
        return simulation, walk(simulation, seconds, all_at([goal]))

    (stranger, shut), (_, free) = way([*yard, gate], 30, knows_place=False), way(yard, 5, knows_place=False)
    eyes = shut[:, 0, Joint.HEAD]
    shows = np.isinf(terrain(yard).cast(eyes, np.tile((-1.19, 4.44, 1.0), (len(eyes), 1)))[0]).argmax()
    assert shows > 30
    assert np.array_equal(shut[:shows], free[:shows])
    assert all_at([goal])(shut[-1, :, HIPS])
    is_in_lane = (shut[:, 0, HIPS, 0] < -1.5) & (shut[:, 0, HIPS, 1] > 1)
    assert np.count_nonzero(np.diff(is_in_lane)) == 2, "It goes in once, and comes out"
    seen = stranger.acting.patches_seen_by(0)
    assert (np.diff(seen[:, 4]) >= 0).all()
    assert np.count_nonzero(seen[:, 4] < 0.5) < len(seen) / 2
    assert way([*yard, gate], 3)[1][-1, 0, HIPS, 0] > 0.5, "One who knows the place takes the other lane"


@pytest.mark.parametrize(("half_floor", "problem"), [(0.1, Problem.NONE), (2.0, Problem.NO_WAY)])
def test_a_trinket_at_its_feet_is_no_floor_but_a_stage_has_an_edge(half_floor, problem):
    floor = terrain([((-half_floor, -half_floor, -0.1), (half_floor, half_floor, 0))])
    assert street([(0, 0, 0)], [np.array((0, 5.0, 0))], floor).acting.intent.problem[0] == problem
