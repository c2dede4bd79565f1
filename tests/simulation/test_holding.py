"""Taking, carrying and letting go."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import GRAVITY, UP, about, length, minimum_jerk
from ava_perception.motion.body.skeleton import FEET, SHINS
from support.balls import ASIDE, standing
from support.props import BALL, BOOK, CUBE, CUP, STICK, Stage, thrown, with_palms
from support.terrain import FLOOR, terrain

TABLE = terrain([((-1, 0.3, 0.7), (1, 1.3, 0.75))], [FLOOR])
BOTH, RIGHT = (True, True), (False, True)


def picked_up(half, apart, hands=BOTH):
    """From the table, by palms that close in to `apart`. Gives the stage and the prop's path."""
    place = np.array([0, 0.75, 0.75 + half[2]])
    stage = Stage(half, place, TABLE, pose=with_palms(place, 0.7))
    stage.reach(hands)
    path = stage.run(0.6, lambda share: with_palms(place, 0.7 + (apart - 0.7) * minimum_jerk(share * 1.1)))
    return stage, path - place


@pytest.mark.parametrize(
    ("half", "apart", "hands"),
    [
        (BALL, 0.13, BOTH),
        (BALL, 0.13, RIGHT),
        (CUBE, 0.12, BOTH),
        (CUP, 0.075, RIGHT),
        (STICK, 0.42, BOTH),
        (STICK, 0.03, RIGHT),
    ],
)
def test_a_prop_is_taken_where_it_lies_and_stays_where_it_is_put(half, apart, hands):
    stage, moved = picked_up(half, apart, hands)
    assert stage.held
    assert length(moved).max() < 0.012
    start, way = stage.centre - moved[-1], np.array([0.4, 0, 0.01])
    stage.run(0.5, lambda share: with_palms(start + way * share + 0.2 * np.sin(np.pi * share) * UP, apart))
    assert stage.held
    stage.let_go()
    path = stage.run(1.0, lambda share: with_palms(start + way, apart + 0.5 * share))
    assert not stage.held
    assert length(path[-1] - start - [0.4, 0, 0]) < 0.012
    assert path[-1, 2] == pytest.approx(start[2], abs=0.001)
    assert not np.ptp(path[70:], axis=0).any()


def test_hands_that_stop_short_or_do_not_name_it_take_nothing():
    assert not picked_up(BALL, 0.2)[0].held
    place = np.array([0, 0.5, 1.0])
    stage = Stage(BALL, place, pose=with_palms(place, 0.16))
    stage.intent.grasping[:] = True
    stage.run(0.1)
    assert not stage.held
    stage.reach()
    path = stage.run(0.3)
    assert stage.held
    assert length(path - place).max() < 1e-9


def test_a_ball_comes_smoothly_into_a_palm_that_is_a_little_off():
    stage, moved = picked_up(BALL, 0.16, (True, False))
    moved = np.concatenate([moved, stage.run(0.4) - [0, 0.75, 0.86]])
    assert moved[-1] == pytest.approx([-0.03, 0, 0], abs=0.001)
    assert length(np.diff(moved, axis=0)).max() < 0.004


@pytest.mark.parametrize("taking", [True, False])
def test_a_taker_does_not_kick_a_loose_ball_away(taking):
    stage = thrown(BALL, (0.1, 1.0, 0.12))
    stage.run(0.5)
    stage.intent.taking[:] = 0 if taking else -1
    stage.pose = standing(1)
    path = stage.run(1.0, lambda share: standing(1, (0, share, 0)))
    assert (length(path[-1] - path[0]) < 1e-9) == taking


@pytest.mark.parametrize("scripted", [True, False])
def test_a_rolling_ball_is_taken_as_it_comes_to_the_hands(scripted):
    place, start = np.array([0, 0.5, 0.11]), np.array([0, 2.0, 0.11])
    stage = Stage(BALL, start) if scripted else thrown(BALL, start, (0, -4, 0))
    stage.step()
    stage.pose = with_palms(place, 0.13)
    stage.reach()
    for tick in range(120):
        stage.sample = replace(stage.sample, position=(start - [0, 2 * tick * TICK, 0])[None, None])
        stage.step()
    assert stage.held
    assert length(stage.centre - place) < 0.005


@pytest.mark.parametrize("half", [BALL, CUBE])
def test_a_throw_has_the_given_velocity_and_passes_its_thrower(half):
    behind, velocity = np.array([0, -0.3, 1.3]), np.array([0.1, 2.0, 1.5])
    stage = Stage(half, behind, pose=with_palms(behind, half[0] + 0.02))
    stage.reach()
    stage.run(0.1)
    stage.let_go(velocity)
    stage.step()
    assert stage.state.velocity[0] == pytest.approx(velocity - GRAVITY * TICK * UP, abs=0.001)
    stage.run(0.4)
    assert stage.state.velocity[0, :2] == pytest.approx(velocity[:2], rel=0.02)


@pytest.mark.parametrize("half", [BALL, CUBE])
def test_a_runners_own_trunk_and_legs_leave_what_it_holds_alone(half):
    hold = np.array([0, 0.15, 0.85])

    def running(share):
        at = np.array([0, 5 * share, 0.03 * np.sin(40 * share)])
        pose = with_palms(hold + at, half[0] + 0.02, at)
        for joints in (SHINS, FEET):
            pose.position[0, joints] += np.outer(np.abs(np.sin(10 * share + np.array([0, 1.5]))), [0, 0.4, 0.4])
        return pose

    stage = Stage(half, hold, pose=running(0))
    stage.reach()
    stage.step()
    path, share = stage.run(1.0, running), np.arange(1, 121) / 120
    assert stage.held
    assert length(path - hold - np.column_stack([0 * share, 5 * share, 0.03 * np.sin(40 * share)])).max() < 1e-6


def test_a_stick_turns_with_the_hand_about_where_it_was_grasped():
    centre, grip, turn = np.array([0, 0.8, 1.2]), np.array([0, 0.5, 1.2]), about(np.array([1.0, 0, 0]), np.array(1.2))
    stage = Stage(STICK, centre, pose=with_palms(grip, 0.035))
    stage.reach(RIGHT)
    stage.step()
    stage.run(0.5, lambda share: with_palms(grip, 0.035, turn=about(np.array([1.0, 0, 0]), np.array(1.2 * share))))
    assert stage.centre == pytest.approx(grip + turn @ (centre - grip), abs=1e-6)
    assert stage.world.axes[0, 0] == pytest.approx(turn * STICK, abs=1e-6)


@pytest.mark.parametrize("half", [BALL, CUP, BOOK])
def test_hands_do_not_press_a_prop_into_the_table(half):
    stage, _ = picked_up(half, half[0] + 0.02)
    start = stage.centre
    path = stage.run(0.2, lambda share: with_palms(start - 0.03 * share * UP, half[0] + 0.02))
    assert path[:, 2].min() > 0.75 + half[2] - 0.001


def test_a_stick_that_is_let_go_with_one_end_in_the_table_ends_on_top_of_it():
    stage, _ = picked_up(STICK, 0.035)
    start = stage.centre
    stage.run(0.2, lambda share: with_palms(start, 0.035, turn=about(np.array([1.0, 0, 0]), np.array(0.2 * share))))
    stage.let_go()
    assert stage.run(0.7)[-1] == pytest.approx(start, abs=0.02)
    assert stage.centre[2] == pytest.approx(start[2], abs=0.001)


def test_a_held_ball_goes_through_a_wall_with_the_hands():
    place = np.array([0, 0.5, 1.2])
    stage = Stage(BALL, place, terrain([((-1, 1, 0), (1, 1.05, 2))], [FLOOR]), pose=with_palms(place, 0.13))
    stage.reach()
    stage.step()
    path = stage.run(0.5, lambda share: with_palms(place + np.array([0, share, 0]), 0.13))
    assert np.diff(path[:, 1]) == pytest.approx(1 / 60)


def test_a_copy_of_the_world_goes_on_alike():
    stage = thrown(CUBE, (0, 0.9, 1.2), (0.5, 1.5, 0), TABLE)
    stage.run(0.2, lambda share: standing(1, ASIDE))
    twin = copy.deepcopy(stage)
    assert np.array_equal(stage.run(0.5), twin.run(0.5))
