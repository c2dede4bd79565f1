"""Other people's characters sit down, by their evaluated skin."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from support.acting import misses
from support.rig_measures import at_rest
from support.scenes import add_box
from support.seats import add_seat, seat_gaps, skin_over, slide_of
from support.skins import add_rigify_skin

SITS, STANDS, FIRST = 120, 185, 84


@pytest.mark.parametrize(("piece", "height", "turn"), [("chair", 0.35, 2.3), ("bench", 0.47, 3.5), ("block", 0.6, 0.0)])
@pytest.mark.parametrize("name", ["Quaternius", "Rocketbox", "Rigify IK"])
def test_the_skin_meets_the_seat_on_the_frame_and_the_feet_stay_put(open_character, name, piece, height, turn):
    rig, scene = at_rest(open_character(name)).obj, bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, STANDS + 5
    if name.startswith("Rigify"):
        add_rigify_skin(rig)
    add_box(scene, (0, 0, -0.05), (12, 12, 0.1), "Floor")
    seat = add_seat(scene, piece, (0.6, -1.5), height, turn)
    api.make_agent(rig)
    api.add_beat(rig, "sit", SITS, seat)
    api.add_beat(rig, "stand", STANDS)
    if piece == "chair":
        api.bake()
    skin = skin_over(scene, rig, range(FIRST, STANDS + 5))
    gaps = seat_gaps(skin, seat, height)
    seated = gaps[SITS - FIRST : SITS - FIRST + 25]
    assert not misses(scene)
    assert np.abs(seated).max() < 0.03
    assert gaps.min() > -0.03
    # A thigh may brush the edge sooner, so it is the rearmost skin on the seat that tells when it is down.
    resting = skin[SITS - FIRST + 24]
    behind = np.linalg.norm(resting - resting[resting[:, 2].argmin()], axis=1)
    heights = skin[:, (behind * (np.abs(resting[:, 2] - height) < 0.04)).argmax(), 2]
    assert FIRST + (heights < heights[SITS - FIRST + 2] + 0.01).argmax() == pytest.approx(SITS, abs=1)
    assert slide_of(skin) < 0.01
    assert np.ptp(skin[-1, :, 2]) == pytest.approx(np.ptp(skin[0, :, 2]), abs=0.04)


def test_the_root_draws_back_under_the_seat_and_stays_on_the_floor(open_character):
    character, scene = at_rest(open_character("Quaternius")), bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, SITS + 40
    api.make_agent(character.obj)
    api.add_beat(character.obj, "sit", SITS, add_seat(scene, "chair", (0, -1.5), 0.45, np.pi))
    scene.frame_set(scene.frame_end)
    assert (character.place("root") - character.place("pelvis")).xy.length < 0.2
    assert character.place("root").z == pytest.approx(0, abs=0.02)
