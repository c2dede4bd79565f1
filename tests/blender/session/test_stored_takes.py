"""A bake's overlays come from the take that was baked, whatever has happened to the scene since."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.games import game
from ava_perception.blender.data.keys import curves_of
from ava_perception.blender.overlays import baking, holder, storage
from ava_perception.blender.session import takes
from ava_perception.blender.session.states import session_of
from ava_perception.presentation.overlays.styles import Ink
from ava_perception.presentation.replay.stored import StoredTake
from ava_perception.simulation import limits
from support.bakes import bake_strip
from support.overlay_scenes import belief_in_picture, inked, middle_of, only, pixels, render, reopened, watching

FIXTURES = Path(__file__).parents[2] / "release" / "fixtures"


def believed_height(scene, frame):
    shapes = storage.read(holder.find(scene).data).at(frame)
    return shapes.origin[shapes.ink == Ink.BELIEF][0, 2]


def lift(ball):
    ball.delta_location.z += 0.6


def stored_takes():
    return [mesh for mesh in bpy.data.meshes if mesh.name.startswith("AVA Take")]


def test_a_take_comes_back_from_its_bytes_as_it_was(scene):
    watching(scene)
    api.bake()
    take = session_of(scene).take
    take.extend(0.7)
    stored = StoredTake.from_bytes(StoredTake.of(take, game().report_of).to_bytes())
    assert stored.events == take.events != []
    for time in (0.0, 0.25, 0.61):
        np.testing.assert_equal(vars(stored.record_at(time)), vars(take.record_at(time)))
        np.testing.assert_equal(stored.stimuli_at(time), take.stimuli_at(time))


def test_slow_motion_of_a_reopened_bake_shows_the_baked_take_though_the_settings_have_changed(scene, tmp_path):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    expected = belief_in_picture(scene, 14.5)
    api.bake()
    watcher.ava.vision_range = 0.1
    scene = reopened(tmp_path / "baked.blend")
    api.render_video(tmp_path / "slow.png", frames=(14, 14), slow=2)
    assert middle_of(inked(pixels(tmp_path / "slow_0029.png"), Ink.BELIEF)) == pytest.approx(expected, abs=1.5)


def test_a_range_bake_keeps_the_earlier_take_around_it_through_a_redraw(scene, tmp_path):
    watcher, ball = watching(scene)
    api.bake()
    lift(ball)
    api.bake(frames=(10, 15))
    watcher.ava_overlays.gaze = True
    scene = reopened(tmp_path / "baked.blend")
    assert not baking.is_outdated(scene)
    assert [believed_height(scene, frame) for frame in (9, 10, 15, 16)] == pytest.approx([1.4, 2, 2, 1.4], abs=0.15)
    api.bake()
    assert len(stored_takes()) == 1
    api.go_live()
    assert not stored_takes()


def test_a_kept_take_brings_its_overlays_back_and_flattening_keeps_them(scene):
    watcher, ball = watching(scene)
    api.bake()
    curves_of(bake_strip(watcher).action)[0].keyframe_points[0].co.y += 0.1
    lift(ball)
    api.bake()
    assert believed_height(scene, 14) == pytest.approx(2.0, abs=0.15)
    api.bring_back("Kept Bake 1")
    assert believed_height(scene, 14) == pytest.approx(1.4, abs=0.15)
    api.flatten()
    assert takes.pieces_of(watcher)
    assert not baking.is_outdated(scene)


@pytest.mark.parametrize("options", [{"slow": 2}, {"view_of": "Keeper"}])
def test_a_bake_of_the_first_release_asks_for_a_new_bake(scene, tmp_path, options):
    bpy.ops.wm.open_mainfile(filepath=shutil.copy(FIXTURES / "scene_1.blend", tmp_path))
    with pytest.raises(api.AvaError, match=r"'Keeper'.*Bake again"):
        api.render_video(tmp_path / "old.png", size=(32, 32), frames=(5, 5), engine="workbench", **options)
    api.bake()
    api.render_video(tmp_path / "old.png", size=(32, 32), frames=(5, 5), engine="workbench", **options)


def test_a_take_that_is_too_large_is_drawn_but_not_stored(scene, monkeypatch, capsys, tmp_path):
    watching(scene)
    monkeypatch.setattr(limits, "LARGEST_STORED_TAKE", 1)
    api.bake()
    assert "too large" in capsys.readouterr().out
    assert not stored_takes()
    assert not baking.is_outdated(scene)
    assert inked(render(scene, tmp_path, 14), Ink.BELIEF).any()


@pytest.mark.parametrize("when", ["live", "before the bake", "after the bake"])
def test_a_keyed_layer_shows_only_while_it_is_on(scene, tmp_path, when):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    if when == "after the bake":
        api.bake()
    for frame, is_on in ((1, False), (10, True), (15, False)):
        watcher.ava_overlays.belief = is_on
        watcher.keyframe_insert("ava_overlays.belief", frame=frame)
    if when == "before the bake":
        api.bake()
    shown = [inked(render(scene, tmp_path, frame), Ink.BELIEF).any() for frame in (9, 10, 14, 15)]
    assert shown == [False, True, True, False]
    scene.frame_set(12)
    assert not baking.is_outdated(scene)
