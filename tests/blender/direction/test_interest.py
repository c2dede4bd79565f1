"""Attention that lives: it tires, lets go, follows other people's looks and searches."""

import numpy as np
from ava_perception import api
from mathutils import Vector
from support.acting import add_mark, add_sound, add_thing, eyes_of, person
from support.scenes import add_box, happenings, key, play


def bearing(character):
    """Degrees that the eyes point to the character's left."""
    line = character.carried("eye.L", character.forward)
    return np.degrees(np.arctan2(line.x, -line.y))


def test_it_tires_of_a_still_thing_and_glances_back(scene):
    viewer, thing = person(scene, 480), add_thing(scene, (1.5, -2, 1.2))
    on_it = play(scene, lambda: viewer.aim_error(thing.location) < 6)
    assert on_it[:36].any()
    assert on_it.mean() < 0.5
    assert np.count_nonzero(np.diff(on_it.astype(int)) > 0) >= 2


def test_it_lets_go_of_what_it_has_passed_and_looks_where_it_is_going(scene):
    walker = person(scene, 200)
    key(walker.obj, {1: (0, 0, 0), 200: (0, -11, 0)})
    add_thing(scene, (1.5, -3, 1.5))
    turns = play(scene, lambda: bearing(walker))
    assert turns[:70].max() > 30
    assert np.median(np.abs(turns[120:])) < 15


def test_a_glance_spreads_to_one_who_could_not_see_its_cause(scene):
    onlooker = person(scene, 110, "Onlooker")
    starer = person(scene, 110, "Starer", (0, -2, 0), facing=(0, 0))
    api.add_stimulus(starer.obj)
    add_sound(starer.obj, 2, 0.8)
    thing = add_thing(scene, (4, 3, 1.6), (0.5, 0.5, 0.5))

    def found():
        return [
            one.frame for one in happenings(scene, "first seen") if (one.agent, one.stimulus) == (onlooker.obj, thing)
        ]

    api.add_beat(starer.obj, "ignore", 1, thing)
    assert not found()
    api.add_beat(starer.obj, "look", 48, add_mark(scene, thing.location))
    assert 48 < found()[0] < 96


def test_it_searches_to_both_sides_for_what_it_has_lost(scene):
    viewer, thing = person(scene, 150), add_thing(scene, (0, -3, 1.6))
    key(thing, {1: True, 24: False}, "ava_stimulus.visible")
    turns = play(scene, lambda: bearing(viewer))[24:]
    assert turns.min() < -20
    assert turns.max() > 20


def test_a_character_that_is_no_agent_is_looked_in_the_face(scene):
    viewer, other = person(scene, 24), person(scene, 24, "Other", (0.5, -1.5, 0), facing=(0, 0))
    api.remove_agent(other.obj)
    viewer.obj.ava.look_at = other.obj
    scene.frame_set(24)
    assert viewer.aim_error(eyes_of(other)) < 4


def test_a_prop_in_its_own_hand_is_not_chased(scene):
    catcher = person(scene, 36, preset="catcher")
    phone = add_box(scene, (0, 0, 0), (0.1, 0.1, 0.1), "Phone")
    phone.parent, phone.parent_type, phone.parent_bone = catcher.obj, "BONE", "hand.R"
    ball = key(add_thing(scene, (0, 0, 0), name="Ball"), {1: (0, -5, 1.6), 36: (0.1, -0.3, 1.3)})
    api.add_stimulus(phone)
    assert {event.stimulus for event in happenings(scene, "committed")} == {ball}


def test_keyed_priorities_hand_its_attention_over(scene):
    viewer = person(scene, 72)
    left, right = (add_thing(scene, (x, -3, 1.6)) for x in (1.5, -1.5))
    viewer.obj.ava.restlessness = 0
    key(left, {35: 9, 36: 0}, "ava_stimulus.priority")
    key(right, {35: 0, 36: 9}, "ava_stimulus.priority")
    errors = play(scene, lambda: [viewer.aim_error(Vector(one.location)) for one in (left, right)])
    assert errors[20:34, 0].max() < 4
    assert errors[58:, 1].max() < 4


def test_keyed_alertness_holds_from_its_key_on(scene):
    viewer = person(scene, 72)
    key(add_thing(scene, (0, 0, 0)), {1: (-3, -3, 1.6), 72: (3, -3, 1.6)})

    def turns():
        return play(scene, lambda: bearing(viewer))

    steady, alert = turns(), viewer.obj.ava.alertness
    key(viewer.obj, {30: alert, 31: 0.0}, "ava.alertness")
    keyed = turns()
    assert np.abs(keyed - steady)[:29].max() < 1e-3 < np.abs(keyed - steady)[40:].max()


def test_a_scene_with_no_stimulus_bakes_a_character_that_stands_alive(scene):
    alone = person(scene, 72)
    api.bake()
    assert np.ptp(play(scene, lambda: alone.place("head")), axis=0).max() > 0.002
