"""What an agent could not perceive makes no difference to its pose."""

import pytest
from ava_perception import api
from support.acting import add_sound, add_thing, person
from support.scenes import add_box, assert_same, key, played


def _fetch(agent):
    for belief in agent.beliefs:
        agent.go_to(belief.position)


@pytest.mark.parametrize("behaviour", ["observer", "catcher", "goalkeeper", "walk", "custom"])
def test_what_is_hidden_and_silent_changes_nothing(scene, behaviour):
    one = person(scene, 60, preset="observer" if behaviour in ("walk", "custom") else behaviour)
    if behaviour == "walk":
        one.obj.ava.behaviour = "walk"
    if behaviour == "custom":
        api.register_behaviour("approach", _fetch)
        one.obj.ava.custom_behaviour = "approach"
    if behaviour == "goalkeeper":
        api.add_goal()
    # The ball is lost behind the screen, and all that differs happens behind the wall.
    add_box(scene, (2.5, -5, 1.5), (3, 0.1, 3), "Screen")
    add_box(scene, (0, -8, 5), (60, 0.1, 10))
    ball = key(add_thing(scene, (0, 0, 0), name="Ball"), {1: (-2, -6, 1), 30: (2.5, -6, 1), 60: (3.5, -6, 1)})
    hidden, scenery = add_thing(scene, (1, -10, 1), name="Hidden"), add_box(scene, (5, -9, 1), (2, 0.1, 2), "Unseen")
    stranger = person(scene, 60, "Stranger", (3, -12, 0))
    api.add_stimulus(stranger.obj)
    first = played(scene, one.obj)
    key(ball, {60: (2.2, -7, 0.3)})
    key(ball, {30: ball.scale[:], 40: (0.4, 0.4, 0.4)}, "scale")
    key(hidden, {1: (1, -10, 1), 60: (-4, -14, 2)})
    hidden.scale, scenery.location.x, stranger.obj.location.x = (1, 1, 1), -3, -2
    add_sound(hidden, 20, 1, 10)
    assert_same(played(scene, one.obj), first)
