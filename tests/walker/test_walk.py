"""The walker's legs and its routes, measured on the pose."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import about, cross, dot, length, rotate
from ava_perception.motion.behaviour import Knowledge
from ava_perception.motion.body.skeleton import FEET, HANDS, PARENT, SHINS, THIGHS, Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.motion.walk import Walk
from ava_perception.motion.walk.route import Footprints
from ava_perception.perception.memory.cognitive_map import MappedBoxes
from ava_perception.simulation.settings import Settings
from support.core import run, simulation

UP = np.array([0.0, 0.0, 1.0])
ADULT, FAST, ABSORBED, CHILD, GIANT, STUBBY, TURNING, TRAPPED = range(8)
GROUND = 2.0
# A U that opens toward the walker, as (low, high).
TRAP = np.array([[(-1.2, 2, 0), (1.2, 2.2, 9)], [(-1.2, 1, 0), (-1, 2, 9)], [(1, 1, 0), (1.2, 2, 9)]])


@pytest.fixture(scope="module")
def walked():
    """Walkers of many builds, each told of one object to go and look at: the body, and positions and rotations."""
    body = concatenate([standard_body(1, stature) for stature in (1.8, 1.8, 1.8, 0.9, 6, 1.8, 1.8, 1.8)])
    body.rest[STUBBY, :, 2] -= np.minimum(body.rest[STUBBY, :, 2] - 0.08, 0.86) * 0.45
    count, size = len(body.size), body.size
    target = np.outer(size, (0, 6.0, 0))
    target[TURNING], target[FAST] = (-1, -4, 0), (3, 12, 0)
    settings = Settings.of([{"walk_speed": 2 if row == FAST else 1.2, "roam_radius": 99} for row in range(count)])
    blank = simulation([(0, 5, 0)], agents=count).focus
    attention = np.where(np.arange(count) == ABSORBED, 8.0, 1.0)
    focus = replace(blank, stimulus=np.zeros(count, int), position=target, attention=attention)
    mapped = np.outer(np.arange(count) == TRAPPED, np.ones(3, bool))
    boxes = MappedBoxes(mapped, *np.tile(TRAP, (count, 1, 1, 1)).transpose(2, 0, 1, 3))
    base = rest_pose(body, np.tile((0, 0, GROUND), (count, 1)), about(UP, np.zeros(count)))
    walk = Walk(body, settings.walk, np.arange(count, dtype=np.uint64))
    poses = [walk.step(tick, base, Knowledge(focus, None, lambda: boxes)) for tick in range(14 * 120)]
    return body, np.array([pose.position for pose in poses]), np.array([pose.rotation for pose in poses]), target


def sole_points(walked):
    body, position, rotation, _ = walked
    points = np.stack([body.toe, body.toe * (0, -0.28, 1)])[:, None]
    return position[:, :, FEET] + rotate(rotation[:, :, FEET], points)


def test_a_foot_is_always_on_the_ground_and_never_under_it(walked):
    height = (sole_points(walked)[..., 2] - GROUND) / walked[0].size[:, None]
    assert height.min() > -0.004
    assert height.min(axis=(0, 3)).max() < 0.006


def test_the_foot_that_bears_the_weight_does_not_slide(walked):
    points, size = sole_points(walked), walked[0].size
    speed = length(np.diff(points[..., :2], axis=1)) / TICK / np.sqrt(size)[:, None]
    down = points[:, 1:, ..., 2] - GROUND < 0.006 * size[:, None]
    assert np.where(down, speed, np.inf).min(axis=(0, 3)).max() < 0.03
    # Nor does the other scuff along the ground.
    assert ((speed * down).sum(axis=(1, 3)) / down.sum(axis=(1, 3))).max() < 0.04


def test_knees_bend_forward_and_bones_keep_their_length(walked):
    body, position, rotation, _ = walked
    thigh, shin = position[:, :, SHINS] - position[:, :, THIGHS], position[:, :, FEET] - position[:, :, SHINS]
    assert (dot(cross(thigh, shin), rotation[:, :, Joint.HIPS, None, :, 0]) < 0).all()
    assert np.allclose(length(position - position[:, :, PARENT]), length(body.rest - body.rest[:, PARENT]))


def test_nothing_pops(walked):
    acceleration = length(np.diff(walked[1], 2, axis=0)) / TICK**2
    assert acceleration[:, :, Joint.HIPS].max() < 30
    assert acceleration.max() < 200


def test_arms_swing_against_the_legs_while_the_hips_bob_and_sway(walked):
    position = walked[1][180:420, ADULT]
    hips = position[:, Joint.HIPS]
    hand, foot = (position[:, pair, 1] @ (1, -1) for pair in (HANDS, FEET))
    assert np.corrcoef(hand, foot)[0, 1] < -0.85
    assert np.ptp(hand) > 0.4
    assert 0.02 < np.ptp(hips[:, 2]) < 0.06
    assert 0.02 < np.ptp(hips[:, 0]) < 0.08


def test_it_stops_short_of_the_object_faces_it_and_stands_still(walked):
    body, position, rotation, target = walked
    rows = [ADULT, FAST, CHILD, STUBBY, TURNING]
    offset = (target - position[-1, :, Joint.HIPS])[rows, :2]
    assert np.allclose(length(offset) / body.size[rows], 1.55, atol=0.2)
    assert (dot(offset, rotation[-1, rows, Joint.HIPS, :2, 1]) > 0.85 * length(offset)).all()
    assert np.abs(position[-1, rows] - position[-60, rows]).max() < 0.002


def test_analysing_slows_it(walked):
    gone = walked[1][400, :, Joint.HIPS, 1]
    assert 0 < gone[ABSORBED] < 0.4 * gone[ADULT]


def test_it_finds_its_way_round_a_dead_end(walked):
    track = walked[1][:, TRAPPED, Joint.HIPS, None, :2]
    assert np.maximum(TRAP[:, 0, :2] - track, track - TRAP[:, 1, :2]).max(axis=-1).min() > 0.25
    assert track[-1, 0, 1] > 4


def test_it_lets_go_of_a_corner_that_it_has_passed():
    box = Footprints(np.ones((1, 1), bool), np.zeros((1, 1, 2)), np.full((1, 1, 2), 0.4))
    place, at_the_corner, goal = np.array([[[-0.7, -1.0]], [[-1.0, 0.0]], [[5.0, -1.5]]])
    assert np.array_equal(box.next_point(place, at_the_corner, goal, np.array([0.5])), goal)


def test_floors_and_ceilings_are_no_obstacles():
    low, high = np.array([[(-9, -9, 0), (-1, 1, 3), (-1, 1, -1)]]), np.array([[(9, 9, 0.2), (1, 2, 4), (1, 2, 0)]])
    boxes = MappedBoxes(np.ones((1, 3), bool), low, high)
    assert not Footprints.near(boxes, np.zeros((1, 2)), np.array([0.05]), np.array([1.8])).solid.any()


def test_it_avoids_only_what_it_has_perceived():
    def only_the_first_sees(sample, time):
        return replace(sample, visible=np.array([[True], [False]]))

    sim = simulation(
        [(0.1, 3.0, 0.5)],
        agents=2,
        radius=0.5,
        change=only_the_first_sees,
        behaviour="walk",
        identification_time=0.3,
    )

    def measure(sim):
        touched = [] if sim.world.touches is None else sim.world.touches.agent
        return np.column_stack([sim.pose.position[:, Joint.HIPS, :2], np.isin([0, 1], touched)])

    seeing, blind = run(sim, 6, measure).transpose(1, 2, 0)
    assert not seeing[2].any()
    assert seeing[1, -1] > 3.5
    bump = blind[2].argmax()
    assert bump > 0
    assert np.abs(blind[0, :bump]).max() < 0.1
    # Touch then puts it on the map.
    assert blind[1].max() < 3 or np.abs(blind[0, blind[1] > 3]).min() > 0.6
