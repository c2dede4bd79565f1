"""A cup, a book and a stick go round three of other people's rigs, live and baked."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from mathutils import Matrix
from support.acting import misses
from support.giving import add_prop, assert_given, handing
from support.rig_measures import Character, at_rest
from support.rigs import import_sample
from support.scenes import play
from support.skins import add_rigify_skin

ARMS = {
    "Quaternius": tuple((f"upperarm_{side}", f"lowerarm_{side}", f"hand_{side}") for side in "lr"),
    "Rocketbox": tuple(tuple(f"Bip01 {side} {part}" for part in ("UpperArm", "Forearm", "Hand")) for side in "LR"),
}
FROM_THE_MIDDLE = 0.74


def test_each_prop_is_given_on_its_frame_live_and_baked(open_character, samples):
    cast = [open_character("Rigify IK")]
    add_rigify_skin(cast[0].obj)
    for name, arms in ARMS.items():
        cast.append(at_rest(Character(import_sample(samples, name), "", arms=arms)))
        cast[-1].obj.animation_data_clear()
    scene, props = bpy.context.scene, []
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, 246
    for place, (one, kind) in enumerate(zip(cast, ("stick", "book", "cup"), strict=True)):
        stance = Matrix.Rotation(place * 2 * np.pi / 3, 4, "Z") @ Matrix.Translation((0, FROM_THE_MIDDLE, 0))
        left, right = (one.place(arm[0]) for arm in one.arms)
        squared = Matrix.Rotation(-np.arctan2(*(left - right).yx), 4, "Z")
        top = one.obj.parent or one.obj
        top.matrix_world = stance @ squared @ top.matrix_world
        bpy.context.view_layer.update()
        props.append(add_prop(scene, kind, (stance @ Matrix.Translation((-0.28, -0.42, 0.8))).translation))
        api.make_agent(one.obj)
        api.add_beat(one.obj, "pick_up", 44, props[-1])
    gives = list(zip(cast, [*cast[1:], cast[0]], props, strict=True))
    for (giver, taker, prop), frame in zip(gives, frames := (96, 158, 220), strict=True):
        # It may by then have been given another.
        api.add_beat(giver.obj, "pick_up", frame - 48, prop)
        api.add_beat(giver.obj, "give", frame, taker.obj)
    live = play(scene, lambda: [handing(*one) for one in gives])
    assert not misses(scene)
    for row, frame in enumerate(frames):
        assert_given(live[:, row], frame)
    api.bake()
    assert play(scene, lambda: [handing(*one) for one in gives]) == pytest.approx(live, abs=0.002)
