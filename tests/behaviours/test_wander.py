"""The wanderer and its routes, measured on the pose."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from ava_perception.basics.geometry import length
from ava_perception.motion.body.skeleton import Joint
from support.core import run, simulation
from support.streets import street, walk, wall
from support.terrain import FLOOR, terrain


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
        memory_span=1,
    )

    def measure(sim):
        touched = [] if sim.world.touches is None else sim.world.touches.agent
        return np.column_stack([sim.pose.position[:, Joint.HIPS, :2], np.isin([0, 1], touched)])

    seeing, blind = run(sim, 9, measure).transpose(1, 2, 0)
    assert not seeing[2].any()
    assert seeing[1, -1] > 3.5
    bump = blind[2].argmax()
    assert bump > 0
    assert np.abs(blind[0, :bump]).max() < 0.1
    # Touch then puts it on the map.
    assert blind[1, -1] > 3.5
    assert np.abs(blind[0, np.abs(blind[1] - 3) < 0.3]).min() > 0.6


def test_in_a_room_it_turns_from_the_walls_and_walks_on():
    corners = [(-2, -1), (2, -1), (2, 2), (-2, 2), (-2, -1)]
    room = terrain([wall(*ends) for ends in pairwise(corners)], [FLOOR])
    hips = walk(street([(0, 0, 0)], [None], room, custom_behaviour="", behaviour="walk"), 12)[:, 0, Joint.HIPS, :2]
    assert (np.abs(hips - (0, 0.5)) < (1.8, 1.3)).all()
    assert length(np.diff(hips[-150::15], axis=0)).sum() > 2
