"""Walking and running along keyed paths and to places, on level ground, slopes and stairs."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate, select
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import cross, direction_of, dot, length, smoothstep, wrapped
from ava_perception.motion.body.build import STANDING_HEIGHT, Build
from ava_perception.motion.body.skeleton import FEET, HANDS, PARENT, SHINS, THIGHS, UPPER_ARMS, Joint
from ava_perception.motion.requests.kinds import CALM, URGENT
from support.keeping import shaped_body
from support.moving import TOUCHING, film, scripted, staged, steadily
from support.terrain import FLOOR, slope, stairs, terrain
from support.walkers import walk

WALKS, RUN = {0: 0.8, 1: 1.3, 2: 1.8}, 3
BUILDS = [{}] * 7 + [{"stature": 0.9}, {"stature": 6.0}, {"legs": 0.55, "width": 1.4}]
VELOCITIES = np.array([(0, 0.8), (0, 1.3), (0, 1.8), (0, 3.2), (0, -1), (0.8, 0), (0.7, 0.7), (0, 1), (0, 2), (0, 1.2)])
START, END, STEADY = 0.3, 5.0, slice(240, 590)
OPEN_TREADS = [
    ((-9, 1 + 0.28 * step, 0.17 * step + 0.13), (9, 1.28 + 0.28 * step, 0.17 * step + 0.17)) for step in range(9)
]
# Each has its near edge at y = 0.
FURNITURE = {
    "shelf": [((-9, 0, 0.185), (9, 0.6, 0.215))],
    "bed frame": [((-9, 0, 0.1), (9, 2, 0.5))],
    "chair with a rung": [((-9, 0, 0.41), (9, 0.45, 0.45)), ((-9, 0.02, 0.12), (9, 0.05, 0.15))],
    "low table": [((-9, 0, 0.33), (9, 0.6, 0.36))],
    "solid bench": [((-9, 0, 0), (9, 0.45, 0.42))],
    "steps": stairs(0.17, 0.28, 4),
}


@pytest.fixture(scope="module")
def walked():
    body = concatenate([shaped_body(1, **build) for build in BUILDS])
    return film(staged(len(BUILDS), body=body, path=steadily(np.pad(VELOCITIES, ((0, 0), (0, 1))), START, END)), 7.5)


def cadence(take, agent):
    times = take.lift_offs(agent)
    return 60 / np.diff(times[(times > 2) & (times < END)]).mean()


@pytest.mark.parametrize(("agent", "speed"), WALKS.items())
def test_a_walk_has_a_persons_figures(walked, agent, speed):
    assert cadence(walked, agent) == pytest.approx(39 * speed + 58, rel=0.1)
    assert 60 * speed / cadence(walked, agent) == pytest.approx(0.3 * speed + 0.32, rel=0.1)
    assert np.ptp(walked.pelvis[STEADY, agent, 2]) * 1000 == pytest.approx(27 * speed - 7, rel=0.2)
    assert 15 < np.ptp(walked.arm_swing[STEADY, agent, 0]) < 46
    assert walked.knee_bend[STEADY, agent].max() == pytest.approx(73, rel=0.2)
    hand, foot = (walked.position[STEADY, agent, pair, 1] @ (1, -1) for pair in (HANDS, FEET))
    assert np.corrcoef(hand, foot)[0, 1] < -0.85


def test_a_run_has_a_persons_figures_and_leaves_the_ground(walked):
    assert cadence(walked, RUN) == pytest.approx(162, rel=0.1)
    assert np.ptp(walked.pelvis[STEADY, RUN, 2]) == pytest.approx(0.089, rel=0.2)
    assert walked.knee_bend[STEADY, RUN].max() == pytest.approx(94, rel=0.2)
    lowest = walked.clearance()[STEADY].min(axis=(2, 3))
    assert lowest[:, RUN].max() > 0.015
    assert lowest[:, list(WALKS)].max() < 0.006


def test_it_keeps_to_the_path_and_comes_to_rest_on_its_end(walked):
    travelled = VELOCITIES * (np.arange(len(walked.position)) * TICK - START).clip(0, END - START)[:, None, None]
    astray = length(walked.pelvis[..., :2] - travelled) / walked.body.size
    assert astray[STEADY].max() < 0.08
    assert astray[-1].max() < 0.07


def test_planted_feet_stay_put_and_none_enters_the_ground(walked):
    assert (walked.slide() / walked.body.size).max() < 0.008
    assert (walked.clearance().min(axis=(0, 2, 3)) / walked.body.size).min() > -0.002


def test_toes_bend_as_the_heel_rises(walked):
    assert np.degrees(walked.toes[STEADY, 1].max()) > 30


def test_knees_bend_forward_feet_never_cross_and_bones_keep_their_length(walked):
    body, position = walked.body, walked.position
    right = walked.rotation[:, :, Joint.HIPS, None, :, 0]
    thigh, shin = position[:, :, SHINS] - position[:, :, THIGHS], position[:, :, FEET] - position[:, :, SHINS]
    assert (dot(cross(thigh, shin), right) < 0).all()
    assert (length(np.diff(position[:, :, FEET], axis=2))[..., 0] / body.size).min() > 0.07
    assert np.allclose(length(position - position[:, :, PARENT]), length(body.rest - body.rest[:, PARENT]))


def test_a_steady_gait_does_not_jolt_the_hips(walked):
    assert (length(np.diff(walked.pelvis[STEADY], 2, axis=0)) / TICK**2)[:, [0, 1, RUN]].max() < 30


@pytest.mark.parametrize(
    "ground", [terrain(planes=[FLOOR, slope(18, start=1)]), terrain(stairs(0.17, 0.28, 8, start=1), [FLOOR])]
)
def test_it_climbs_turns_and_comes_down_with_its_feet_on_the_ground(ground):
    there_and_back = scripted(
        lambda agent: agent.go_to((0, 2.2 + 0.2 * int(agent.name), 0)), lambda agent: agent.go_to((0, 0, 0))
    )
    take = film(staged(3, surfaces=ground, custom_behaviour=there_and_back), 10)
    clearance = take.clearance(ground)
    assert clearance.min() > -0.02
    assert clearance.min(axis=(2, 3)).max() < 0.02
    assert take.slide(ground).max() < 0.01
    assert (np.ptp(take.pelvis[..., 2], axis=0) > 0.35).all()
    assert (take.pelvis[-1, :, 1] < 1).all()


def test_it_climbs_open_treads_without_catching_its_toes():
    agents, ground = 12, terrain(OPEN_TREADS, [FLOOR])
    start, top = np.outer(np.linspace(-0.3, 0.3, agents), (0, 1, 0)), np.tile([0.0, 3.36], (agents, 1))

    def direct(locomotion, time):
        locomotion.go(np.ones(agents, bool), top, np.zeros(agents), np.linspace(0.8, 1.5, agents))

    take = walk(shaped_body(agents), direct, 9, ground, start)
    assert take.clearance(ground).min() > -0.02
    assert np.abs(take.soles[-1, ..., 2].max(axis=(1, 2)) - 9 * 0.17).max() < 0.01


def test_it_steps_over_a_sill_that_it_crosses():
    agents, ground = 12, terrain([((-9, 1.5, 0), (9, 1.62, 0.1))], [FLOOR])
    start = np.outer(np.linspace(-0.6, 0.0, agents), (0, 1, 0))

    def direct(locomotion, time):
        locomotion.go(np.ones(agents, bool), np.tile([0.0, 3.0], (agents, 1)), np.zeros(agents), 1.0)

    assert walk(shaped_body(agents), direct, 4, ground, start).clearance(ground).min() > -0.02


def test_a_copy_of_a_simulation_resumes_exactly():
    simulation = staged(1, custom_behaviour=scripted(lambda agent: agent.go_to((2, 3, 0))))
    film(simulation, 1)
    twin = copy.deepcopy(simulation)
    assert np.array_equal(film(simulation, 0.5).position, film(twin, 0.5).position)


def test_it_comes_to_rest_on_stairs():
    ground = terrain(stairs(0.17, 0.28, 8, start=0.3), [FLOOR])
    take = film(staged(4, surfaces=ground, path=steadily([(0, 0.7 + 0.05 * row, 0) for row in range(4)], 0, 1.4)), 4.5)
    assert np.ptp(take.position[-120:, :, FEET], axis=0).max() < 0.005


def test_no_goal_makes_it_lunge():
    """Any bearing, distance, speed and facing, with a second goal at any moment of the first."""
    agents, random = 400, np.random.default_rng(7)
    builds = [{}, {"stature": 0.9}, {"stature": 4.0}, {"legs": 1.25, "width": 0.85}, {"legs": 0.55, "width": 1.4}]
    kind = random.integers(len(builds), size=agents)
    body = select(concatenate([shaped_body(1, **build) for build in builds]), kind)
    build, rows = Build.of(body), np.arange(agents)
    bearing, askew = random.uniform(-np.pi, np.pi, (2, 2, agents))
    runs, hurries, faces_away, turns_first = random.random((4, agents)) < [[0.15], [0.15], [0.3], [0.5]]
    distance, speed = random.uniform(0.2, 4, (2, agents)), random.uniform(0.4, 1.8, (2, agents)) + 1.7 * runs
    change, goal, last = random.uniform(0.3, 5, agents), np.zeros((agents, 2)), np.full(agents, -1)

    def direct(locomotion, time):
        leg = (time / build.tempo > change).astype(int)
        way = direction_of(bearing[leg, rows]) * (distance[leg, rows] * build.scale)[:, None]
        goal[leg != last], last[:] = (locomotion.place + way)[leg != last], leg
        heading = (bearing + askew * faces_away)[leg, rows]
        waiting = turns_first * smoothstep((np.abs(wrapped(heading - locomotion.trajectory.heading)) - 0.3) / 1.4)
        locomotion.go(rows >= 0, goal, heading, speed[leg, rows] * (1 - waiting), np.where(hurries, URGENT, CALM))

    take = walk(body, direct, 5)
    sink = STANDING_HEIGHT - take.pelvis[..., 2].min(axis=0) / build.scale
    # A steady run sinks by 0.12, and hips as wide as half a leg is long swing far from their feet in a turn.
    assert sink[~runs & (kind < 4)].max() < 0.1
    assert sink.max() < 0.125
    assert (take.slide() / body.size).max() < 0.008


@pytest.mark.parametrize("furniture", FURNITURE)
def test_it_stands_against_furniture_as_it_would_without(furniture):
    """It walks up to it from any side, turns its toes or its heels to it, and walks off again."""
    agents, random = 24, np.random.default_rng(3)
    body, everyone = shaped_body(agents), np.ones(agents, bool)
    start = np.column_stack([random.uniform(-1.5, 1.5, agents), random.uniform(-1.5, -0.6, agents), np.zeros(agents)])
    backs = np.arange(agents) % 3 > 0
    spot = np.column_stack([np.zeros(agents), -random.uniform(0.0, 0.1, agents) - 0.08 * ~backs])
    turns_at, places = random.uniform(0, 3, agents), []

    def direct(locomotion, time):
        heading = np.pi * (backs & (time > turns_at))
        places.append(locomotion.place)
        locomotion.go(everyone, spot if time < 5 else start[:, :2], heading, 1.2)

    ground = terrain(FURNITURE[furniture], [FLOOR])
    take, alone = (walk(body, direct, 7, surfaces, start) for surfaces in (ground, terrain(planes=[FLOOR])))
    assert take.clearance().min(axis=(2, 3)).max() < 0.01
    assert take.position[:, :, FEET, 2].max() < alone.position[:, :, FEET, 2].max() + 0.03
    assert length(np.subtract(*np.split(np.array(places), 2))).max() < 0.02
    assert take.pelvis[..., 2].min() > STANDING_HEIGHT * Build.of(body).scale[0] - 0.1
    if furniture in ("solid bench", "steps"):
        assert take.soles[295, ..., 1].max() < 0.005


@pytest.mark.parametrize("furniture", list(FURNITURE)[:4])
def test_it_begins_with_its_toes_under_an_overhang(furniture):
    take = walk(shaped_body(1), lambda *_: None, 0.2, terrain(FURNITURE[furniture], [FLOOR]), (0, -0.08, 0))
    assert np.abs(take.clearance()).max() < 0.005
    assert take.soles[..., 1].max() > 0.05


@pytest.mark.parametrize("furniture", ["low table", "solid bench"])
def test_a_cartoon_with_wide_hips_and_long_feet_backs_up_to_furniture_and_settles(furniture):
    agents, random = 16, np.random.default_rng(0)
    body = shaped_body(agents, legs=0.55, width=1.7)
    body.rest[:, FEET, 2] = 0.14
    body = replace(
        body, toe=np.tile([0.0, 0.3, -0.14], (agents, 2, 1)), ball=np.tile([0.0, 0.2, -0.12], (agents, 2, 1))
    )
    start = np.column_stack([random.uniform(-1, 1, agents), random.uniform(-1, -0.5, agents), np.zeros(agents)])
    spot, turns_at, settled = np.outer(random.uniform(0, 0.12, agents), (0, -1)), random.uniform(0, 2, agents), []

    def direct(locomotion, time):
        locomotion.go(np.ones(agents, bool), spot, np.pi * (time > turns_at), 1.2)
        settled.append(locomotion.footsteps.settled.all())

    take = walk(body, direct, 5, terrain(FURNITURE[furniture], [FLOOR]), start)
    assert all(settled[-30:])
    assert np.abs(take.clearance()[-1]).max() < 0.01
    assert (take.pelvis[0, :, 2] - take.pelvis[..., 2].min(axis=0)).max() < 0.11


@pytest.mark.parametrize("ground", [None, terrain(stairs(0.17, 0.28, 30, -3.0))], ids=["level", "stairs"])
def test_a_walker_that_has_set_off_is_in_its_stride_from_the_first_pose(ground):
    body = concatenate([shaped_body(1, **build) for build in BUILDS[1:]])
    count = len(body.size)
    who, speed = np.arange(count) > 0, (0.7 if ground else 1.3) * Build.of(body).tempo
    heading = np.zeros(count) if ground else np.arange(count, dtype=float)
    if ground:
        body, count, who, speed, heading = select(body, slice(6)), 6, who[:6], speed[:6], heading[:6]
    velocity = direction_of(heading) * speed[:, None]
    start = (0, 0, ground.height(np.zeros((1, 3)))[0] if ground else 0)

    def go_on(locomotion, time):
        locomotion.go(who, 100 * velocity, heading, 1.3)

    take = walk(body, go_on, 3.0, ground, start, first=lambda locomotion: locomotion.set_off(who, velocity))
    size, step = body.size, Build.of(body).seconds
    assert (length(take.pelvis[0, :, :2]) < 0.05 * size).all()
    assert np.ptp(take.position[:, 0], axis=0).max() < 1e-6
    np.testing.assert_allclose(
        dot(take.pelvis[1, :, :2] - take.pelvis[0, :, :2], velocity)[who] / step[who], speed[who] ** 2, rtol=0.2
    )
    assert np.ptp(dot(np.diff(take.position[0, :, FEET, :2], axis=1)[:, 0], direction_of(heading))[1:6]) > 0.3
    jolt = length(np.diff(take.position, 2, axis=0)).max(axis=2)
    # On stairs no two steps are alike, so those walkers, who have one build, are judged together.
    assert (jolt[:30].max(axis=0) <= 1.3 * jolt[30:].max(axis=None if ground else 0) + 1e-6).all()
    clearance = take.clearance(ground)
    assert (clearance.min(axis=(0, 2, 3)) > -0.01 * size).all()
    assert (clearance[:30].min(axis=(2, 3)) < 0.015 * size).all()
    assert (take.slide(ground) < 0.02 * size).all()


def test_in_a_squeeze_the_shoulders_turn_and_the_head_does_not():
    turn = np.radians([0.0, 35.0, -60.0])

    def squeeze(locomotion, time):
        locomotion.go(np.ones(3, bool), np.tile([0.0, 20.0], (3, 1)), np.zeros(3), 1.0)
        locomotion.squeeze[:] = turn * (time < 3.5)

    take = walk(shaped_body(3), squeeze, 5.5)
    hips, chest, head = (take.heading(joint)[135:210].mean(axis=0) for joint in (Joint.HIPS, Joint.CHEST, Joint.HEAD))
    np.testing.assert_allclose(chest, np.degrees(turn), atol=3)
    np.testing.assert_allclose(hips, 0.3 * np.degrees(turn), atol=3)
    assert np.abs(head).max() < 5
    assert np.abs(take.heading(Joint.CHEST)[-1]).max() < 6
    assert take.slide().max() < 0.02


@pytest.mark.parametrize("start", [0.0, 0.3], ids=["on the first frame", "from a stand"])
def test_keys_that_start_and_stop_dead_leave_no_foot_in_the_air(start):
    speed, end = np.repeat([0.8, 1.3, 1.8, 3.2], 6), np.tile(2.0 + np.arange(6) / 10, 4)
    take = film(staged(24, path=lambda time: np.outer(speed * (np.clip(time, start, end) - start), (0, 1, 0))), 4.5)
    feet, steady, walks = take.clearance().min(axis=-1), slice(150, 240), speed < 2
    assert feet.min(axis=-1)[:, walks].max() < TOUCHING
    assert (feet.max(axis=(0, 2)) < 1.6 * feet[steady].max(axis=(0, 2))).all()
    assert np.lib.stride_tricks.sliding_window_view(feet, 66, axis=0).min(axis=-1).max() < TOUCHING
    assert feet[-1].max() < TOUCHING
    assert (STANDING_HEIGHT - take.pelvis[..., 2]).max() < 0.15
    assert take.slide().max() < 0.008
    if not start:
        assert np.abs(np.diff(take.position[0, :, FEET, 1], axis=1)).mean() > 0.2


def test_walkers_differ_within_peoples_range_as_far_as_they_are_lively():
    count, speed = 24, 1.3
    life = np.arange(count) >= 3

    def lively(sample, time):
        return replace(sample, liveliness=np.maximum(life, 0.001))

    take = film(staged(count, change=lively, path=steadily([(0, speed, 0)] * count)), 4.0)
    steady = slice(120, None)
    steps = np.array([60 / np.diff(take.lift_offs(agent)[-5:]).mean() for agent in range(count)])
    swing = np.ptp(take.arm_swing[steady], axis=0)[life]
    stoop = np.degrees(np.arcsin(take.rotation[steady, :, Joint.CHEST, 1, 2])).mean(axis=0)
    toe_out = np.median(take.heading(Joint.FOOT_L)[steady], axis=0)
    np.testing.assert_allclose(steps, 39 * speed + 58, rtol=0.1)
    assert swing.min() > 15 and swing.max() < 46
    for figure, least_range in ((steps, 9), (stoop, 7), (toe_out, 6)):
        assert np.ptp(figure[life]) > least_range
        assert np.ptp(figure[~life]) < 0.1 * least_range
    assert np.ptp(swing[:, 0]) > 12


def test_weight_shows_in_the_shoulders_and_in_a_run_that_leans_and_not_in_the_head(walked):
    across = np.diff(walked.position[STEADY, :, UPPER_ARMS], axis=2)[:, :, 0]
    swivel, dip = (np.ptp(np.degrees(np.arctan2(across[..., axis], across[..., 0])), axis=0) for axis in (1, 2))
    trunk = (walked.position[STEADY, RUN, UPPER_ARMS].mean(axis=1) - walked.pelvis[STEADY, RUN]).mean(axis=0)
    assert 12 < swivel[1] < 22
    assert 4 < dip[1] < 9
    assert 12 < np.degrees(np.arctan2(trunk[1], trunk[2])) < 18
    assert np.ptp(walked.heading(Joint.HEAD)[STEADY, 1]) < swivel[1]
