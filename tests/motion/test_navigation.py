"""The planner, the estimate of how long a way takes, and the finding of seats."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from ava_perception.basics.geometry import closest_on_segment, direction_of, length, turned_by, wrapped
from ava_perception.motion.navigation.grid import Grid, Tiles
from ava_perception.motion.navigation.obstacles import Obstacles
from ava_perception.motion.navigation.planner import Aim, plan_path
from ava_perception.motion.navigation.search import Ground
from ava_perception.motion.navigation.seats import find_seat
from ava_perception.motion.navigation.tile import Gauge
from ava_perception.motion.navigation.way import Way
from ava_perception.motion.requests.problems import Problem
from ava_perception.motion.requests.vicinity import Layout
from support.directed import chair
from support.streets import doorway, wall
from support.terrain import FLOOR, Terrain, stairs, terrain

NOBODY, NOWHERE, POINT = np.zeros((0, 2)), np.full(3, np.nan), np.zeros(3)


ADULT = Gauge(0.1, 3.001, 18.0, 1.8)


def path_to(goal, boxes=(), people=NOBODY, distance=0.0, planes=(FLOOR,), gauge=ADULT, start=(0, 0, 0), solids=None):
    grid = Grid(Tiles(), Layout((solids or terrain(boxes, planes)).fixtures), gauge, None)
    feet, count = np.column_stack([people, np.zeros(len(people))]), np.ones(len(people))
    ground = Ground(grid, Obstacles.people(feet, 0.22 * count, 1.8 * count), None)
    aim = Aim(np.array(goal, float), distance, furthest=distance + 1.0)
    return plan_path(ground, np.array(start, float), aim, 1.0)


def way_to(*arguments, **options):
    path = path_to(*arguments, **options)
    return path and path.corners[:, :2]


def nearest_to(point, way):
    return length(closest_on_segment(np.array(point), way[:-1], way[1:]) - point).min()


def test_an_open_way_is_straight_and_stops_as_short_as_asked():
    assert way_to((3, 4, 0), distance=1.0) == pytest.approx(np.array([(0, 0), (2.4, 3.2)]), abs=0.06)


def test_it_goes_round_a_wall_and_a_person_but_under_a_beam_and_over_a_kerb():
    assert nearest_to((0, 2), way_to((0, 4, 0), [((-1, 1.9, 0), (1, 2.1, 2))])) > 1.25
    assert nearest_to((0, 2), way_to((0, 4, 0), people=np.array([(0.0, 2.0)]))) > 0.5
    assert len(way_to((0, 4, 0), [((-9, 1, 2), (9, 1.2, 2.2)), ((-9, 2, 0), (9, 3, 0.12))])) == 2


def test_it_takes_a_door_but_not_a_slit():
    def through(width):
        return way_to((1, 4, 0), [((-8, -2, -1), (8, 6, 0)), *doorway(width, y=2.05)], planes=())

    assert through(0.7)[-1] == pytest.approx((1, 4))
    assert nearest_to((0, 2.05), through(0.7)) < 0.15
    assert through(0.2) is None


def test_a_wide_body_takes_the_wider_door_and_a_tall_one_the_higher():
    boxes = [wall((-100, 2), (-0.3, 2)), wall((0.3, 2), (3, 2)), wall((4.2, 2), (6, 2)), wall((7.2, 2), (100, 2))]
    boxes += [wall((-0.3, 2), (4.2, 2), low=2.0)]

    def door_taken(**gauge):
        trail = path_to((0, 4, 0), boxes, gauge=ADULT._replace(**gauge)).trail
        return trail[np.abs(trail[:, 1] - 2).argmin(), 0]

    assert [door_taken(), door_taken(radius=3.5), door_taken(height=22.0)] == pytest.approx([0, 3.6, 6.6], abs=0.2)


def test_a_very_wide_body_gets_out_of_a_corner():
    corner = [((-9, 0.3, 0), (9, 3, 2)), ((-9, -1.2, 0), (-0.5, 0.3, 2))]
    assert way_to((0, -8, 0), corner, gauge=Gauge(0.6, 0.501, 18.0, 2.5))[-1] == pytest.approx((0, -8), abs=0.6)


def test_a_goal_overhead_is_reached_by_the_stairs_and_one_below_by_going_under():
    boxes = [
        ((-3, 0, 2.5), (3, 4, 2.7)),
        *(((3 + 0.28 * n, 1, 0), (3.28 + 0.28 * n, 2.2, 2.7 - 0.18 * n)) for n in range(15)),
    ]
    up, under = (path_to((0, 2, level), boxes, start=(0, -2, 0)) for level in (2.7, 0.0))
    assert up.corners[-1] == pytest.approx((0, 2, 2.7), abs=0.01)
    assert np.abs(np.diff(up.trail[:, 2])).max() < 0.2
    assert under.corners == pytest.approx(np.array([(0, -2, 0), (0, 2, 0)]))
    assert path_to((0, 2, 2.7), boxes[:1], start=(0, -2, 0)) is None


@pytest.mark.parametrize(("degrees", "is_climbed"), [(30, True), (60, False)])
def test_it_climbs_a_ramp_but_not_a_bank(degrees, is_climbed):
    goal = (0, 4, 3 * np.tan(np.radians(degrees)))
    ramp = np.array([[(-9, 1, 0), (9, 1, 0), np.multiply(goal, 2) - (0, 1, 0)]], float)
    solids = Terrain(np.vstack([terrain([((-3, -1, -1), (3, 1, 0))]).triangles, ramp]))
    assert bool(path_to(goal, solids=solids)) == is_climbed


def test_it_crosses_planks_with_gaps_between_them_and_keeps_to_their_middle():
    planks = [((1.5, 1 + 0.2 * n + 0.015, -0.05), (2.5, 1.2 + 0.2 * n - 0.015, 0)) for n in range(10)]
    trail = path_to((0, 4, 0), [((-3, -1, -1), (3, 1, 0)), ((-3, 3, -1), (3, 5, 0)), *planks], planes=()).trail
    assert trail[np.abs(trail[:, 1] - 2) < 1, 0] == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize("turn", [0.0, 0.3, np.pi / 4])
def test_a_door_that_is_cut_from_one_sheet_is_open_however_that_is_turned(turn):
    """A long triangle passes over the door, and comes down to the floor beside it."""
    left, right, top = (-9, 0), (9, 0), (9, 3)
    outline = [[left, (-0.4, 0), (-0.4, 2)], [left, (-0.4, 2), (3, 3)], [left, (3, 3), (-9, 3)]]
    outline += [[(0.4, 0), right, top], [(0.4, 0), top, (0.4, 2)], [(-0.4, 2), (0.4, 2), top], [(-0.4, 2), top, (3, 3)]]
    sheet = np.insert(np.array(outline, float), 1, 2.0, axis=2)
    solids = Terrain(turned_by(np.vstack([sheet, terrain(planes=[FLOOR]).triangles]), np.array(turn)))
    start, goal = turned_by(np.array([(2.0, 0, 0), (2, 4, 0)]), np.array(turn))
    trail = turned_by(path_to(goal, start=start, solids=solids).trail, np.array(-turn))
    assert abs(trail[np.abs(trail[:, 1] - 2).argmin(), 0]) < 0.15


def test_a_long_way_maps_only_the_ground_along_it():
    asked, whole = [], terrain([wall((-5, 0), (5, 0))], [FLOOR]).fixtures
    counted = SimpleNamespace(within=lambda low, high: asked.append(low) or whole.within(low, high))
    corners = way_to((0, 95, 0), start=(0, -95, 0), solids=SimpleNamespace(fixtures=counted))
    assert length(np.diff(corners, axis=0)).sum() < 192
    assert len(asked) * 6**2 < 200**2 / 5


def test_bends_and_stairs_cost_time_until_they_are_behind():
    def delays(corners, ground):
        corners = np.column_stack([corners, np.zeros(len(corners))])
        trail = np.vstack([np.linspace(*pair, 61) for pair in pairwise(corners)])
        trail[:, 2] = ground.height(trail)
        way = Way(corners, trail, 1.0, np.array([1.2]))
        return [way.bearing(corners[end, :2], gone).delays[0] for end, gone in ((0, 0.0), (-1, 6.0))]

    straight, level = [(0, 0), (0, 6)], terrain(planes=[FLOOR])
    assert delays(straight, level) == pytest.approx([0, 0])
    assert delays([(0, 0), (0, 3), (3, 3)], level)[0] > 0.1
    ahead, behind = delays(straight, terrain(stairs(0.18, 0.28, 4, start=2.0), [FLOOR]))
    assert behind == pytest.approx(0)
    assert 1.0 < ahead < 3.0


def seat_among(boxes, middle, half_size=POINT, facing=NOWHERE, sitter=(0, 5, 0), turn=0.0, taken=()):
    solids = Terrain(turned_by(terrain(boxes, [FLOOR]).triangles, np.array(turn)))
    middle = turned_by(np.array(middle, float), np.array(turn))
    return find_seat(solids, middle, np.array(half_size), np.array(facing), np.array(sitter, float), 1.0, taken)


@pytest.mark.parametrize("turn", [0.0, 0.4, 2.0, -1.3])
def test_a_chair_is_sat_on_from_its_front_however_it_is_turned(turn):
    seat = seat_among(chair(0.45, 0), (0, 0, 0.45), (0.3, 0.3, 0.45), turn=turn)
    assert wrapped(seat.heading - np.pi - turn) == pytest.approx(0, abs=0.04)
    assert seat.edge == pytest.approx([*direction_of(np.array(np.pi + turn)) * 0.225, 0.45], abs=0.01)
    assert (seat.floor, seat.depth) == pytest.approx((0, 0.27), abs=0.02)


def test_a_stool_faces_what_is_asked_or_else_a_table_or_else_the_sitter():
    stool, table = chair(0.45, 0, back=False), [((0.4, -0.5, 0.72), (1.2, 0.5, 0.76))]
    found = [seat_among(stool + table, (0, 0, 0.45), facing=(-4, -1, 0)), seat_among(stool + table, (0, 0, 0.45))]
    headings = [seat.heading for seat in (*found, seat_among(stool, (0, 0, 0.45)))]
    assert np.degrees(headings) == pytest.approx([104, -90, 0], abs=2)


def test_a_chair_that_is_pushed_under_a_table_is_found_below_it():
    seat = seat_among([*chair(0.45, 0), ((-0.6, -0.9, 0.72), (0.6, 0.02, 0.76))], (0, 0, 0.45), (0.23, 0.23, 0.45))
    assert (seat.edge[2], abs(seat.heading)) == pytest.approx((0.45, np.pi), abs=0.02)


def test_a_place_at_a_chairs_foot_means_the_chair_and_one_in_the_air_means_itself():
    assert seat_among(chair(0.45, 0), (0, 0, 0)).edge[2] == pytest.approx(0.45)
    assert seat_among([], (0, 0, 0.5)).edge == pytest.approx((0, 0.25, 0.5))


def test_it_moves_along_a_bench_from_someone_else():
    bench = [((-1, -0.2, 0), (1, 0.2, 0.45))]
    seat = seat_among(bench, (0, 0, 0.225), (1, 0.2, 0.225), taken=[np.zeros(3)])
    assert (abs(seat.edge[0]), seat.edge[1]) == pytest.approx((0.58, 0.2), abs=0.02)


def test_what_is_no_seat_gives_the_cause():
    pen = [((x - 0.35, y - 0.35, 0), (x + 0.35, y + 0.35, 2)) for x, y in ((0.7, 0), (-0.7, 0), (0, 0.7), (0, -0.7))]
    assert seat_among([], (0, 0, 0)) == Problem.NO_SEAT
    assert seat_among(chair(0.45, 0, back=False) + pen, (0, 0, 0.45)) in (Problem.NO_ROOM, Problem.NO_SEAT)
