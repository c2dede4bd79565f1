"""Routes, and the reactions that take an agent somewhere. One take holds all the cases, each in a place of its own."""

import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import length, unit
from ava_perception.basics.progress import finish
from ava_perception.blender.demos import crowd, guard
from ava_perception.blender.explainer.story import story_of
from ava_perception.blender.session import states
from support.scenes import add_ball, add_box, key
from support.walking import FPS, Walked, curve, empty, person, street

SECONDS = 20
TRIANGLE = np.array([(0, -4, 0), (4, -4, 0), (2, 0, 0)], float)
RING = 3.0
RING_WALKERS = ("Ring 0", "Ring 1", "Ring 2")
# Where each case is. They are out of each other's sight and hearing.
PLACES = {
    name: np.array([40.0 * (number % 4) - 60, 40.0 * (number // 4) - 60, 0.0])
    for number, name in enumerate(
        (
            "Looper",
            "Late",
            "Ring",
            "Pillar",
            "Barred",
            "Sitter",
            "Catcher",
            "Follower",
            "Guard",
            "Runner",
            "Facer",
            "Deck",
            "Cornered",
        )
    )
}


def near(name):
    return lambda x=0, y=0, z=0: np.add(PLACES[name], (x, y, z))


def walker(name, preset="observer"):
    rig = person(name, *PLACES[name][:2], preset)
    rig.ava.vision_range = rig.ava.hearing_range = 15
    return rig, near(name)


def stranger(name, at, keys):
    """`keys` are by the second."""
    rig = key(person(name, preset=None), {1 + time * FPS: at(*place) for time, place in keys.items()})
    api.add_stimulus(rig)
    return rig


def add_routes(scene):
    rig, at = walker("Looper")
    api.set_route(rig, [empty("A", at(*TRIANGLE[0])), at(*TRIANGLE[1]), tuple(at(*TRIANGLE[2]))], loop=True)

    rig, at = walker("Late", "catcher")
    table = add_box(scene, at(4, -3, 0.4), (1, 1, 0.8), "Table")
    api.set_route(rig, [at(0, -3), table], start=2 * FPS)
    rig.ava_direction.stops[0].pause = 2

    at, turns = PLACES["Ring"], np.radians([0, 120, 240])
    rigs = [
        person(name, *(at[:2] + RING * np.array([np.cos(turn), np.sin(turn)])))
        for name, turn in zip(RING_WALKERS, turns, strict=True)
    ]
    points = [(RING * np.cos(turn), RING * np.sin(turn), 0) for turn in np.linspace(0, 2 * np.pi, 12, endpoint=False)]
    api.set_route(rigs, curve(points, "BEZIER", is_cyclic=True, location=at), loop=True)

    rig, at = walker("Pillar")
    add_box(scene, at(0, -4, 1), (1.2, 1.2, 2), "Pillar")
    api.set_route(rig, curve([(0, 0, 0), (0, -4, 0), (0, -8, 0), (4, -8, 0)], location=at()))

    rig, at = walker("Barred")
    for place, size in (((1.5, -5), (0.1, 3)), ((-1.5, -5), (0.1, 3)), ((0, -6.5), (3, 0.1))):
        add_box(scene, at(*place, 1), (*size, 2))
    key(add_box(scene, at(), (3, 0.1, 2), "Door"), {8 * FPS: at(0, -3.5, 1), 9 * FPS: at(3, -3.5, 1)})
    api.set_route(rig, [at(0, -1.5), at(0, -5)])

    rig, at = walker("Deck")
    deck = key(empty("Ferry", at()), {1: at(0, 0, 1), SECONDS * FPS: at(SECONDS, 0, 1)})
    stops, rig.location = [empty("Bow", (0, -4, 0)), empty("Stern", (0, 0, 0))], (0, 0, 0)
    for obj in (rig, *stops, add_box(scene, (0, -2, -0.05), (3, 7, 0.1), "Planks")):
        obj.parent = deck
    api.set_route(rig, stops, loop=True)

    rig, at = walker("Sitter")
    api.set_route(rig, [at(0, -7)])
    api.add_beat(rig, "sit", 8 * FPS, add_box(scene, at(2, -3, 0.22), (0.5, 0.5, 0.44), "Stool"))
    api.add_beat(rig, "stand", 12 * FPS)

    rig, at = walker("Catcher", "catcher")
    api.set_route(rig, [at(0, -9)])
    rig.ava.walk_speed = 0.9
    times = np.linspace(0, 0.9, 22)
    flight = {3 * FPS + time * FPS: at(0.1, -9.1 + 6 * time, 1.3 + 4.9 * time * (0.86 - time)) for time in times}
    api.add_stimulus(ball := key(add_ball(scene), flight))
    ball.ava_stimulus.take_over = True


def add_reactions(scene):
    rig, at = walker("Follower")
    api.add_reaction(
        rig, "first seen", "follow", stimulus=stranger("Led", at, {0: (0, -4, 0), 1: (0, -4, 0), 7: (5, -7, 0)})
    )

    rig, at = walker("Guard")
    api.set_route(rig, [at(0, -2), at(-3, 0), at(-3, -3)], loop=True)
    thief = stranger("Thief", at, {0: (0, -6, 0), 2.1: (2.1, -6, 0), 2.2: (-4, -8, 0)})
    key(thief, {1: True, 2 * FPS: False, 18.5 * FPS: True}, "ava_stimulus.visible")
    for event in ("first seen", "seen again"):
        api.add_reaction(rig, event, "follow", stimulus=thief)

    rig, at = walker("Runner")
    threat = stranger("Threat", at, {0: (0, -3, 0), 6: (0, -3, 0), 11: (0, -18, 0)})
    api.add_reaction(rig, "first seen", "flee", stimulus=threat)

    rig, at = walker("Cornered")
    for place, size in (((2, -1), (0.1, 6)), ((-2, -1), (0.1, 6)), ((0, 2), (4, 0.1)), ((0, -4), (4, 0.1))):
        add_box(scene, at(*place, 1), (*size, 2))
    api.add_reaction(rig, "first seen", "flee", stimulus=stranger("Captor", at, {0: (0.3, -2, 0)}))

    rig, at = walker("Facer")
    api.set_route(rig, [at(0, -10)])
    api.add_stimulus(bell := add_ball(scene, at(4, 0, 1.5), "Bell"))
    ring = bell.ava_stimulus.sounds.add()
    ring.frame, ring.loudness, ring.duration = 2 * FPS, 75, 0.5
    api.add_reaction(rig, "heard", "face", stimulus=bell)


@pytest.fixture(scope="module")
def walked(extension):
    scene = street(SECONDS)
    add_routes(scene)
    add_reactions(scene)
    return Walked(scene)


def test_a_loop_is_walked_in_order_again_and_again(walked):
    assert walked.visits("Looper", PLACES["Looper"] + TRIANGLE, 0.6)[:5] == [0, 1, 2, 0, 1]
    assert walked.story("Looper") == ["on its route"]


def test_it_sets_off_on_its_frame_pauses_and_stays_beside_its_last_stop(walked):
    at, speed = near("Late"), walked.speed("Late")
    assert walked.gap("Late", at())[: walked.at(1.9)].max() < 0.1
    assert 2 < (walked.gap("Late", at(0, -3)) < 0.2).sum() / walked.at(1) < 4.5
    assert 0.7 < walked.gap("Late", at(4, -3))[-1] < 1.4
    assert speed[walked.at(14) :].max() < 0.3


def test_it_is_under_way_on_the_first_frame(walked):
    assert walked.speed("Looper")[0] > 0.7


def test_it_goes_round_what_stands_on_its_curve(walked):
    at = near("Pillar")
    assert np.abs(walked.hips["Pillar"] - at(0, -4)[:2]).max(axis=1).min() > 0.75
    assert walked.gap("Pillar", at(0, -8)).min() < 0.8
    assert walked.gap("Pillar", at(4, -8))[walked.at(18)] < 0.2
    assert not walked.frames_of("Pillar", "cannot")


def test_a_stop_behind_a_shut_door_is_reported_once_and_reached_when_that_opens(walked):
    assert len(walked.frames_of("Barred", "cannot")) == 1
    assert walked.story("Barred") == ["on its route", "stuck", "on its route", "looking"]
    assert walked.speed("Barred")[walked.at(5) : walked.at(8)].max() < 0.3
    assert walked.gap("Barred", near("Barred")(0, -5))[-1] < 0.2


def test_stops_on_a_moving_deck_are_walked_on_the_deck(walked):
    x, y = (walked.hips["Deck"] - PLACES["Deck"][:2]).T
    assert np.abs(x - walked.times).max() < 0.3
    assert np.count_nonzero(np.diff(y < -2)) >= 4
    assert y.min() < -3.7


def test_a_selection_joins_a_ring_where_each_stands_and_keeps_its_own_pace(walked):
    for name in RING_WALKERS:
        assert np.abs(walked.gap(name, PLACES["Ring"]) - RING)[walked.at(3) :].mean() < 0.2
        assert walked.gap(name, PLACES["Ring"]).min() > RING - 1
    paces = np.array([np.median(walked.speed(name)[walked.at(2) : walked.at(8)]) for name in RING_WALKERS])
    assert np.ptp(paces) > 0.1
    assert (np.abs(paces / 1.2 - 1) < 0.3).all()


def test_beats_interrupt_a_route_and_it_goes_on(walked):
    at = near("Sitter")
    assert walked.gap("Sitter", at(2, -3))[walked.at(8.2) : walked.at(10)].max() < 0.35
    assert walked.gap("Sitter", at(0, -7))[-1] < 0.2
    assert not walked.frames_of("Sitter", "late")


def test_it_catches_a_ball_on_its_way_and_walks_on(walked):
    assert walked.frames_of("Catcher", "committed")
    assert length(walked.last_place["Ball"] - walked.hips["Catcher"][-1]) < 0.6
    assert walked.gap("Catcher", near("Catcher")(0, -9))[-1] < 0.2
    assert np.abs(walked.hips["Catcher"][:, 0] - PLACES["Catcher"][0]).max() < 0.3


def test_a_follower_stops_at_arms_length_and_faces_the_other(walked):
    gap = walked.gap("Follower", walked.hips["Led"])
    assert gap.min() > 0.6
    assert gap[walked.at(12) :].max() < 1.3
    assert walked.speed("Follower")[walked.at(14) :].max() < 0.3
    assert walked.ahead["Follower"][-1] @ unit(walked.hips["Led"][-1] - walked.hips["Follower"][-1]) > 0.85


def test_one_who_is_lost_is_sought_where_last_seen_and_followed_again_later(walked):
    assert walked.story("Guard") == ["on its route", "following", "searching", "on its route", "following"]
    searching = walked.doing["Guard"] == "searching"
    last_seen = walked.hips["Thief"][walked.at(2)]
    assert walked.gap("Guard", last_seen)[searching].min() < 0.9
    assert walked.gap("Guard", last_seen)[searching][-1] > 2


def test_it_flees_keeps_away_and_comes_back_when_the_threat_has_gone(walked):
    assert walked.story("Runner") == ["looking", "fleeing", "keeping away", "going back", "looking"]
    assert walked.speed("Runner").max() > 2.3
    assert walked.gap("Runner", walked.hips["Threat"])[walked.at(4) : walked.at(8)].min() > 5
    assert walked.gap("Runner", PLACES["Runner"])[-1] < 0.2
    assert walked.ahead["Runner"][-1, 1] < -0.85


def test_one_who_is_cornered_stands_at_bay(walked):
    assert walked.gap("Cornered", walked.hips["Captor"])[-1] > 3
    assert walked.speed("Cornered")[walked.at(10) :].max() < 0.3
    assert walked.story("Cornered") == ["looking", "fleeing", "keeping away"]


def test_it_stops_to_face_a_sound_and_walks_on(walked):
    at, facing = near("Facer"), np.flatnonzero(walked.doing["Facer"] == "facing")[-1]
    assert walked.story("Facer") == ["on its route", "facing", "on its route", "looking"]
    assert walked.ahead["Facer"][facing] @ unit(at(4, 0)[:2] - walked.hips["Facer"][facing]) > 0.85
    assert length(walked.hips["Facer"][-1] - at(0, -10)[:2]) < 0.2


def test_the_guards_explainer_says_why_the_intruder_was_missed(scene):
    guard.build(scene)
    scene.frame_end = 13 * FPS
    (episode,) = finish(story_of(scene, 1, scene.frame_end)).episodes
    told = ("out of Guard's field of view", "hidden behind Wall", "Guard sees Intruder", "Guard goes after Intruder")
    assert all(words in moment.caption for words, moment in zip(told, episode.moments, strict=True))


def test_the_square_is_under_way_on_its_first_frames(scene, monkeypatch):
    monkeypatch.setattr(crowd, "CROSSING", 4)
    crowd.build(scene)
    scene.frame_end = 7
    assert not [event for event in api.events() if event.kind == "cannot"]
    first, last = (states.peek(scene).take.records[frame].hips for frame in (0, 6))
    assert (length(last - first) > 0.1).sum() == 7
