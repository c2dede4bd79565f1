"""Random beats with ample time, for random rigs in random rooms: none is late."""

import numpy as np
import pytest
from ava_perception import api
from support.acting import add_cup, add_table, fetch_cup, misses, place_of
from support.generated_rigs import random_rig
from support.own_clips import at_rest
from support.rig_measures import Character
from support.rigs import import_sample
from support.scenes import add_box
from support.seats import add_seat

# Frames before each kind of beat: enough to get up and cross the room at a stroll.
AMPLE = {"go_to": 260, "sit": 300, "pick_up": 300, "put_down": 300, "throw": 110, "face": 100, "stand": 70}


def furnish(scene, random, middle, size):
    """A table with a cup, a seat, a screen, and steps up to a stage, round a clear middle. Returns their targets."""
    first = random.uniform(0, 2 * np.pi)
    table, seat, screen, steps = (
        middle + 2.2 * size * np.array([np.cos(angle), np.sin(angle)]) for angle in first + np.arange(4) * np.pi / 2
    )
    add_box(scene, (*middle, -0.05), (30, 30, 0.1), "Floor")
    on_table = add_table(scene, table, (1.0, 0.6), random.uniform(0, np.pi))
    add_box(scene, (*(middle + screen) / 2, 1), (0.8 * size, 0.05, 2)).rotation_euler.z = first + np.pi / 2
    for step in range(3):
        add_box(scene, (*steps, 0.08 * size * (step + 0.5)), np.array([2 - 0.55 * step] * 2 + [0.16]) * size, "Step")
    piece = add_seat(
        scene, random.choice(["chair", "block"]), seat, random.uniform(0.35, 0.55) * size, random.uniform(0, 6)
    )
    return on_table, add_cup(scene, on_table(0.5, 0.4)), piece, [(*screen, 0), (*middle, 0), (*steps, 0.28 * size)]


@pytest.mark.parametrize("seed", range(4))
def test_none_is_late(scene, seed):
    random, generated = np.random.default_rng(seed), random_rig(seed)
    character = Character.of(generated)
    head = character.place(character.head)
    on_table, cup, seat, places = furnish(scene, random, np.array(head.xy), head.z / 1.6)
    api.make_agent(character.obj)
    frame, holds, checks = 1, False, []
    for _ in range(4):
        kind = random.choice(["go_to", "sit", "face", "stand", "put_down" if holds else "pick_up", "go_to", "sit"])
        target = {
            "go_to": places[random.integers(len(places))],
            "sit": seat,
            "face": (*(np.array(head.xy) + random.normal(0, 9, 2)), 1),
            "pick_up": cup,
            "put_down": on_table(random.uniform(-0.7, 0.7), random.choice([-0.5, 0.5])),
        }.get(kind)
        frame, holds = frame + AMPLE[kind], holds ^ (kind in ("pick_up", "put_down"))
        api.add_beat(character.obj, str(kind), frame, target)
        checks.append((kind, frame, target))
    scene.frame_end = frame + 4
    assert [miss.detail for miss in misses(scene)] == []
    for kind, frame, target in checks:
        scene.frame_set(frame)
        hips = (character.place(generated.roles["thigh_l"]) + character.place(generated.roles["thigh_r"])) / 2
        if kind == "go_to":
            assert np.linalg.norm(np.subtract(hips.xy, target[:2])) < 0.13
        elif kind == "sit":
            assert (hips - seat.location).xy.length < 0.25
        elif kind == "put_down":
            assert (place_of(cup) - target).xy.length < 0.03


def test_one_who_is_short_of_time_takes_the_bends_round_a_long_table_smartly(scene, samples):
    missed, metres_off = fetch_cup(scene, at_rest(import_sample(samples, "Quaternius")), seed=1)
    assert missed == []
    assert metres_off < 0.01
