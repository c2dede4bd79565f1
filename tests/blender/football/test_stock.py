"""The stock ground and its players."""

from itertools import combinations, product

import bpy
import numpy as np
import pytest
from ava_perception.blender.football.stock.kits import kits_for
from ava_perception.blender.football.stock.players import add_person
from ava_perception.blender.football.stock.stadium import add_stadium
from ava_perception.blender.stock.mannequin import add_mannequin
from ava_perception.football.shot_record import Person
from mathutils.kdtree import KDTree
from support.scenes import happenings, still_ball, watcher


def test_no_two_shirts_in_a_match_look_alike():
    teams = ("", "Spain", "Liverpool", "Netherlands", "Argentina", "Chelsea", "Scotland", "England", "Harbour Town")
    for pair in product(teams, repeat=2):
        shirts = np.sqrt([kit.jersey for kit in vars(kits_for(*pair)).values()])
        assert min(np.linalg.norm(one - other) for one, other in combinations(shirts, 2)) > 0.45, pair
    assert kits_for("Brazil Women's").attackers == kits_for("brazil").attackers != kits_for().attackers


def points_of(player):
    mesh = player.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([vertex.co[:] for vertex in mesh.vertices])


def test_players_differ_and_a_number_stays_on_a_back_that_bends(scene):
    people = Person("Ada", number=88), Person("Ada"), Person("Bea")
    numbered, plain, other = (add_person(scene, one, kits_for(), (0, 0, 0), 0.0, one.name) for one in people)
    count = len(points_of(add_mannequin(scene)))
    assert np.abs(points_of(plain)[:count] - points_of(other)[:count]).max() > 0.003
    assert not np.array_equal(points_of(plain)[count:, ::2].round(1), points_of(other)[count:, ::2].round(1))
    assert plain.scale != other.scale
    for bone in ("spine", "chest"):
        numbered.pose.bones[bone].rotation_mode, numbered.pose.bones[bone].rotation_euler = "XYZ", (0.5, 0.4, 0)
    body, number = np.split(points_of(numbered), [count])
    tree = KDTree(len(body))
    for index, point in enumerate(body):
        tree.insert(point, index)
    tree.balance()
    assert max(tree.find(point)[2] for point in number) < 0.04
    assert np.ptp(number[:, 2]) > 0.15


@pytest.mark.parametrize(("y", "is_seen"), [(-140, True), (40, False)], ids=["far stand", "behind the goal"])
def test_only_the_stand_behind_the_goal_is_there_for_agents(scene, y, is_seen):
    add_stadium(scene, kits_for())
    agent = watcher(scene, frames=12)
    agent.location.y, agent.rotation_euler.z = (-100, 0) if y < 0 else (0, np.pi)
    ball = still_ball(scene)
    ball.location, ball.scale = (0, y * 0.92, 1.5), (8, 8, 8)
    assert bool(happenings(scene, "first seen")) == is_seen
