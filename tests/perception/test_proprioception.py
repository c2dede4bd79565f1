"""Regulation in the full simulation: the world pushes the factors, and the factors drive the senses."""

import numpy as np
import pytest
from ava_perception.perception.regulation.homeostasis import ACTIONS, HOLD, TABLE_SHAPE, Homeostasis, Load, Perceiving
from ava_perception.perception.regulation.q_learning import best_action, learn
from ava_perception.simulation.scene_setup import Profile
from support.core import around, run, simulation


def always(effort, distance):
    table = np.zeros(TABLE_SHAPE)
    table[..., ACTIONS.tolist().index([effort, distance])] = 1
    return Profile(q_table=table)


def test_learning_is_equation_1():
    table = np.array([[2.0, 0.0], [1.0, 5.0]])
    learn(table, np.array([0, 1]), np.array([0, 0]), np.array([True, False]), np.array([1, 0]))
    assert table == pytest.approx(np.array([[0.2 * 2 + 0.8 * (1 + 0.9 * 5), 0], [0.2 * 1 + 0.8 * (-1 + 0.9 * 2), 5]]))


def test_an_empty_table_holds():
    assert (best_action(np.zeros(TABLE_SHAPE)) == HOLD).all()


def test_clutter_and_surprise_raise_the_load_and_close_the_perimeter():
    inner = Homeostasis(np.full(3, 6.0))
    load = Load(np.full(3, Perceiving.TRACKING), demand=np.array([2.0, 2.0, 6.0]), clutter=np.array([0, 4, 0]))
    for _ in range(120):
        inner.step(load, np.full(3, HOLD))
    assert (inner.mean_attention[1:] > inner.mean_attention[0] + 1).all()
    assert (inner.distance_factor[1:] < inner.distance_factor[0]).all()


def test_without_regulation_a_table_changes_nothing():
    poses = [
        run(simulation([around(40)], profile=profile), 0.6, lambda sim: sim.pose.rotation)
        for profile in (None, always(1, -1))
    ]
    assert np.array_equal(*poses)


def test_the_regulated_distance_factor_decides_what_is_seen():
    def sees(action):
        sim = simulation(
            [around(0, 7.5)], profile=always(0, action), regulation=True, vision_range=10, distance_factor=6
        )
        return run(sim, 1.0, lambda sim: sim.mind.beliefs.known[0, 0]).any()

    assert sees(1)
    assert not sees(-1)


def test_effort_sharpens_sight():
    def error(effort):
        target = around(0, 5)
        sim = simulation([target], agents=4, profile=always(effort, 0), regulation=True, identification_time=60)
        return np.linalg.norm(run(sim, 1.2, lambda sim: sim.focus.perceived)[80:] - target, axis=-1).mean()

    assert error(1) < 0.7 * error(-1)


def test_the_shipped_table_keeps_a_plain_scene_viable_and_lets_attention_fall_to_1():
    sim = simulation([around(30)], regulation=True, distance_factor=6)
    inner = sim.mind.proprioception
    viable, factor, identified = run(
        sim, 4, lambda sim: [inner.viable[0], inner.attention_factor[0], sim.focus.identified[0]]
    ).T
    assert viable.all()
    assert factor.max() > 3
    assert identified.any()
    assert (factor[identified == 1] == 1).all()


def test_regulation_without_a_table_of_its_own_returns_to_the_zone():
    sim = simulation([around(180)], regulation=True, distance_factor=10)
    viable = run(sim, 3, lambda sim: sim.mind.proprioception.viable[0])
    assert not viable[0]
    assert viable[-60:].all()
