"""Loose props among meshes."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import GRAVITY, about, from_quaternion, length
from ava_perception.simulation.physics.sleep import asleep
from support.balls import ASIDE, kicks, pitch_for, play, standing
from support.props import BALL, BOOK, CUBE, CUP, STICK, thrown
from support.terrain import FLOOR, slope, stairs, terrain

RADIUS = BALL[0]
TABLE = ((-1, -1, 0.72), (1, 1, 0.75))
ASKEW = from_quaternion(np.array([0.8, 0.3, 0.4, 0.2]))


def until_asleep(stage, seconds=8):
    path = []
    while not asleep(stage.state)[0]:
        assert len(path) < seconds / TICK
        stage.step()
        path.append(stage.centre)
    return np.array(path)


def distance_to(boxes, path):
    return np.min([length(path - path.clip(*box)) for box in boxes], axis=0)


@pytest.mark.parametrize("half", [BALL, CUP, STICK])
@pytest.mark.parametrize("speed", [6, 60])
def test_nothing_passes_through_a_wall_without_thickness(half, speed):
    stage = thrown(half, (0, 0, 1.5), (0, speed, 0), terrain(planes=[((0, 1, 0), (0, 1, 0))]), ASKEW)
    assert stage.run(0.3)[:, 1].max() < 1.001 - min(half)
    if half is BALL:
        assert stage.state.velocity[0, 1] == pytest.approx(-0.6 * speed, rel=0.2)


def test_a_ball_is_turned_by_a_corner_that_its_centre_misses():
    post = ((0.07, 1, 0), (0.3, 1.02, 3))
    stage = thrown(BALL, (0, 0, 1.5), (0, 40, 0), terrain([post]))
    assert distance_to([post], stage.run(0.1)).min() > RADIUS - 1e-6
    assert stage.state.velocity[0, 0] < -10


def test_a_ball_rolls_down_a_slope_as_a_shell_does_and_stops_on_the_floor():
    tilt = np.radians(10)
    start = np.array([0, 2 * np.cos(tilt) - RADIUS * np.sin(tilt), 2 * np.sin(tilt) + RADIUS * np.cos(tilt)])
    stage = thrown(BALL, start, surfaces=terrain(planes=[FLOOR, slope(10)]))
    path = stage.run(1.0)
    assert (path @ slope(10)[1]) == pytest.approx(RADIUS, abs=1e-4)
    assert length(path[-1] - start) == pytest.approx((0.6 * GRAVITY * np.sin(tilt) - 0.3) / 2, rel=0.05)
    end = until_asleep(stage)[-1]
    assert end[1] < -0.5
    assert end[2] == pytest.approx(RADIUS)


def test_a_ball_goes_down_stairs_that_lead_under_its_level_ground():
    steps = [(np.add(low, [0, 0, -0.68]), np.add(high, [0, 0, -0.68])) for low, high in stairs(0.17, 0.28, 4)]
    stage = thrown(BALL, (0, 1.2, RADIUS), (0, -2, 0), terrain(steps, [((0, 0, -0.68), (0, 0, 1))]))
    path = until_asleep(stage)
    assert distance_to(steps, path).min() > RADIUS - 1e-3
    assert path[-1, 1] < 0
    assert path[-1, 2] == pytest.approx(RADIUS - 0.68)


def test_a_ball_comes_to_rest_in_a_gutter():
    gutter = terrain(planes=[slope(30), slope(-30)])
    end = until_asleep(thrown(BALL, (0, 0.2, 0.3), surfaces=gutter))[-1]
    assert end == pytest.approx([0, 0, RADIUS / np.cos(np.radians(30))], abs=1e-3)


@pytest.mark.parametrize("half", [BALL, CUBE])
def test_a_prop_falls_off_a_table_onto_the_level_ground(half):
    end = until_asleep(thrown(half, (0, 1.03, 0.76 + half[2]), surfaces=terrain([TABLE])))[-1]
    assert end[2] == pytest.approx(half[2], abs=1e-3)


@pytest.mark.parametrize("half", [CUBE, CUP, STICK, BOOK])
@pytest.mark.parametrize("boxes", [None, [TABLE]])
def test_a_box_ends_flat_on_a_face_and_does_not_roll_away(half, boxes):
    stage = thrown(half, (0, -0.3, 1.2), (0, 1, 0), boxes and terrain(boxes), ASKEW)
    end, heights = until_asleep(stage, 2)[-1], np.abs(stage.world.axes[0, 0, 2])
    assert end[2] - heights.sum() == pytest.approx(0.75 if boxes else 0.0, abs=1e-3)
    assert (heights / half).max() > np.cos(np.radians(0.5))
    assert length(end[:2]) < 0.9


@pytest.mark.parametrize(("degrees", "slides"), [(20, False), (40, True)])
def test_a_box_slides_only_on_a_steep_slope(degrees, slides):
    tilt = about(np.array([1.0, 0, 0]), np.radians(degrees))
    stage = thrown(BOOK, tilt @ [0, 3, BOOK[2]], surfaces=terrain(planes=[slope(degrees)]), rotation=tilt)
    path = stage.run(0.5)
    assert (length(path[-1] - path[0]) > 0.002) == slides
    assert asleep(stage.state)[0] != slides


def test_a_stick_lies_across_two_rails():
    rails = [((-1, y - 0.04, 0), (1, y + 0.04, 0.5)) for y in (-0.2, 0.2)]
    assert until_asleep(thrown(STICK, (0, 0, 0.6), surfaces=terrain(rails)))[-1, 2] == pytest.approx(0.515, abs=1e-3)


@pytest.mark.parametrize("half", [BALL, CUP])
def test_a_sleeping_prop_records_nothing_and_falls_when_its_table_goes(half):
    stage = thrown(half, (0, 0, 0.76 + half[2]), surfaces=terrain([TABLE], [FLOOR]))
    rest = until_asleep(stage)[-1]
    trail = stage.world.props.trails.of(0)
    recorded = len(trail.times)
    assert (stage.run(0.5) == rest).all()
    assert len(trail.times) == recorded
    stage.sample, went = replace(stage.sample, surfaces=terrain(planes=[FLOOR])), stage.tick * TICK
    assert stage.run(0.35)[-1, 2] < 0.5
    assert trail.at(went)[0] == pytest.approx(rest)


def test_a_foot_wakes_a_ball_and_cannot_squeeze_it_through_a_wall():
    stage = thrown(BALL, (0.095, 0.6, RADIUS), surfaces=terrain(planes=[FLOOR, ((0, 1, 0), (0, 1, 0))]))
    until_asleep(stage)
    stage.pose = standing(1)
    path = stage.run(0.8, lambda share: standing(1, (0, 0.8 * share, 0)))
    assert 0.85 < path[:, 1].max() < 1


def test_shots_over_a_painted_pitch_and_a_kickers_boot_end_as_over_level_ground():
    random, count = np.random.default_rng(5), 12
    aim = random.uniform([-5, 0, -1], [5, 0, 2.5], (count, 3))
    pitch = pitch_for(kicks(aim, random.uniform(15, 30, count)))
    lines = [((-9, y - 0.06, 0), (9, y + 0.06, 0.005)) for y in (0, 5.5, 11)]
    ground = terrain([*lines, ((-0.05, 11.05, 0), (0.05, 11.3, 0.12))], [((0, 0, -0.002), (0, 0, 1))])
    bare, meshed = (
        [world.position for _, world, _ in play(pitch, standing(count, ASIDE), 1.5, surfaces=surfaces)]
        for surfaces in (None, ground)
    )
    assert np.array_equal(bare, meshed)
