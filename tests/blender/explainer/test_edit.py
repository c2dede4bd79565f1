"""The edit is ordinary data: it frames what matters, sounds on time, and leaves the user's scene alone."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import explainer
from ava_perception.blender.data.sequencer import TIMING, all_strips, frames_of, strips_of
from ava_perception.blender.video.renderer import render_to
from ava_perception.cli.main import run
from bpy_extras.object_utils import world_to_camera_view
from support.explained import (
    KICK,
    SIZE,
    bell_beside_a_guard,
    edited,
    evaluated,
    filmed_at,
    quick_to_render,
    shot_at_a_keeper,
    texts_in,
)
from support.overlay_scenes import decoded, pixels, reopened
from support.penalty_scene import track
from support.rig_measures import state_of_file
from support.scenes import add_ball, add_box, inventory, needs_audio, watcher, write_wave

FPS = 24


def everything():
    scene = bpy.context.scene
    others = {
        kind: sorted(getattr(bpy.data, kind).keys()) for kind in ("cameras", "sounds", "masks", "fonts", "worlds")
    }
    return state_of_file(), inventory(), others, scene.camera, scene.render.filepath, scene.render.frame_map_new


def starts_with(edit, words):
    return next(frames_of(strip).start for strip in texts_in(edit) if strip.text.startswith(words))


def picture(edit, frame, folder):
    edit.frame_current = frame
    render_to(edit, folder / "picture.png")
    return pixels(folder / "picture.png")


def onsets(video):
    """The frames, from 1, on which a sound rises out of silence."""
    import aud

    sound = aud.Sound(str(video))
    loud = np.flatnonzero(np.abs(sound.data()[:, 0]) > 0.03) / sound.specs[0]
    return 1 + FPS * loud[np.diff(loud, prepend=-1) > 0.1]


def test_the_keeper_and_the_ball_are_in_the_picture_and_above_the_caption(scene):
    keeper, shot = shot_at_a_keeper(scene, across=2.4)
    for size in ((320, 180), (200, 200), (180, 320)):
        check_framing(scene, keeper, shot, size)
        bpy.ops.ava.remove_explainer()


def check_framing(scene, keeper, shot, size):
    edit = edited(scene, size=size)
    cameras = set()
    for words in ("A shot from", "Sees the ball", ("Gets the", "Short by", "Beaten by")):
        stage = filmed_at(edit, starts_with(edit, words))
        cameras.add(stage.camera)
        rig = evaluated(stage, keeper)
        places = [rig.matrix_world @ bone.head for bone in rig.pose.bones]
        places.append(evaluated(stage, shot.ava_shot.ball).matrix_world.translation)
        seen = np.array([world_to_camera_view(stage, stage.camera, place) for place in places])
        assert (seen > (0, 0.12, 0)).all()
        assert (seen[:, :2] < 1).all()
    assert len(cameras) > 1
    # By the last of them it is a close shot.
    assert (np.ptp(seen[:, :2], axis=0) * size).max() > 0.25 * min(size)


@pytest.mark.parametrize("height", [1.6, 3.0], ids=["yard", "high walls"])
def test_no_camera_looks_at_a_wall(scene, height):
    keeper, _ = shot_at_a_keeper(scene)
    walls = [add_box(scene, (0, -13, height / 2), (12, 0.2, height))]
    walls += [add_box(scene, (side * 5, -6, height / 2), (0.2, 14, height)) for side in (-1, 1)]
    edit = edited(scene)
    for frame in (1, *(starts_with(edit, words) for words in ("A shot from", "Sees the ball", "Commits"))):
        stage = filmed_at(edit, frame)
        start, rig = stage.camera.location, evaluated(stage, keeper)
        for place in (rig.matrix_world @ rig.pose.bones[bone].head for bone in ("head", "hips")):
            way = place - start
            met = stage.ray_cast(stage.view_layers[0].depsgraph, start, way.normalized(), distance=way.length)[4]
            assert met is None or met.original not in walls


def test_a_room_too_small_for_a_camera_is_filmed_through_its_wall(scene):
    guard, _ = bell_beside_a_guard(scene)
    room = add_box(scene, (1.2, 0.3, 1.05), (3.4, 1.8, 2.1), "Room")
    stage = filmed_at(edited(scene, size=(108, 192)), 1)
    camera, head = stage.camera, evaluated(stage, guard).pose.bones["head"].head
    head = guard.matrix_world @ head
    way = (camera.location - head).normalized()
    is_hit, wall = room.ray_cast(room.matrix_world.inverted() @ head, room.matrix_world.inverted().to_3x3() @ way)[:2]
    assert is_hit
    depths = [world_to_camera_view(stage, camera, place).z for place in (room.matrix_world @ wall, head)]
    assert depths[0] < camera.data.clip_start < depths[1]


@needs_audio
def test_the_video_has_each_knock_on_its_picture_and_the_file_is_left_as_it_was(scene, tmp_path):
    shot_at_a_keeper(scene, across=0.9)
    api.bake()
    scene.frame_set(7)
    before = everything()
    api.render_explainer(tmp_path / "out.mp4", slow=2)
    assert everything() == before
    heard, edit = onsets(tmp_path / "out.mp4"), edited(scene, slow=2)
    touch = api.shot_results()[0].contact_frame
    first = filmed_at(edit, 1).frame_current
    for frame in (1 + KICK * FPS - first + 1, touch - first + 1, starts_with(edit, "Gets the")):
        assert np.abs(heard - frame).min() < 1, (frame, heard)
    frame = starts_with(edit, "Commits:") + 3
    expected = picture(edit, frame, tmp_path)
    length, size, shown = decoded(tmp_path / "out.mp4", frame)
    assert (length, size) == (edit.frame_end, SIZE)
    assert np.abs(shown - expected).mean() < 3


@needs_audio
def test_the_scene_s_own_sound_lies_under_the_action(scene, tmp_path):
    bell_beside_a_guard(scene)
    strips_of(scene).new_sound("Ring", str(write_wave(tmp_path / "ring.wav", [0.5])), 1, 20)
    scene.frame_start = 3
    edit = edited(scene, frames=(8, 60))
    edit.frame_end = 30
    api.render_explainer(tmp_path / "out.mp4")
    assert onsets(tmp_path / "out.mp4") == pytest.approx([20 - filmed_at(edit, 1).frame_current + 1], abs=0.7)


@pytest.mark.parametrize("is_baked", [False, True], ids=["live", "baked"])
def test_a_reworded_caption_and_a_moved_camera_are_rendered_from_a_saved_edit(scene, tmp_path, is_baked):
    bell_beside_a_guard(scene)
    if is_baked:
        api.bake()
    before = everything()
    assert bpy.ops.ava.edit_explainer(shape="square") == {"FINISHED"}
    edit = explainer.edit_of(reopened(tmp_path / "edit.blend"))
    edit.frame_start = edit.frame_end = frame = starts_with(edit, "Guard hears")

    def rendered():
        api.render_explainer(tmp_path / "out.png")
        return pixels(tmp_path / f"out_{frame:04}.png")

    first = rendered()
    assert first.shape[:2] == (SIZE[1], SIZE[1])
    next(strip for strip in texts_in(edit) if strip.text.startswith("Guard hears")).text = "Hark"
    reworded = rendered()
    changed = (reworded != first).any(axis=(1, 2))
    assert changed.any()
    assert not changed[: SIZE[1] // 2].any()
    filmed_at(edit, frame).camera.location.z += 0.5
    assert (rendered() != reworded)[: SIZE[1] // 2].any()
    with pytest.raises(api.AvaError, match="has its own size"):
        api.render_explainer(tmp_path / "out.png", size=(64, 64))
    bpy.ops.ava.remove_explainer()
    assert everything()[2] == before[2]
    assert sorted(bpy.data.objects.keys()) == before[1]["objects"]
    assert len(bpy.data.scenes) == 1


@pytest.mark.parametrize("is_reworded", [False, True], ids=["named", "reworded"])
def test_letters_of_other_scripts_are_drawn_and_not_boxes(scene, tmp_path, is_reworded):
    guard, _ = bell_beside_a_guard(scene)
    api.bake()
    captions = []
    for name in ("守衛", "門番", "ยาม", "คนด"):
        guard.name = "Guard" if is_reworded else name
        edit = edited(scene, size=(384, 216))
        edit.frame_start = edit.frame_end = frame = starts_with(edit, f"{guard.name} hears")
        for strip in texts_in(edit):
            strip.text = strip.text.replace("Guard", name)
        api.render_explainer(tmp_path / "out.png")
        captions.append(pixels(tmp_path / f"out_{frame:04}.png").astype(int))
        bpy.ops.ava.remove_explainer()
    # Boxes would make names of one length look alike.
    assert np.abs(captions[0] - captions[1]).max() > 50
    assert np.abs(captions[2] - captions[3]).max() > 50


def test_a_live_agent_is_filmed_as_its_bake_is(scene, tmp_path):
    bell_beside_a_guard(scene)
    pictures = []
    for _ in ("live", "baked"):
        edit = edited(scene)
        pictures.append(
            [picture(edit, starts_with(edit, words), tmp_path) for words in ("Identifies B", "Guard hears")]
        )
        bpy.ops.ava.remove_explainer()
        api.bake()
    assert np.abs(np.subtract(*pictures)).mean() < 0.2


def test_what_it_perceives_is_coarse_at_the_edge_and_late(scene, tmp_path):
    shot_at_a_keeper(scene, across=0.9)
    add_box(scene, (0, -20, 0), (60, 0.1, 0.3), "Kerb")
    edit = edited(scene, size=(480, 270))
    frame = edit.frame_end
    truth, perceived = np.hsplit(picture(edit, frame, tmp_path)[40:200, :, :3], 2)

    def sharpness(panel, columns):
        return np.abs(np.diff(panel[:, columns], axis=0)).max()

    assert sharpness(perceived, slice(10, 50)) < 0.3 * sharpness(truth, slice(10, 50))
    assert sharpness(perceived, slice(115, 125)) > 0.6 * sharpness(truth, slice(115, 125))
    starts = [
        getattr(one, TIMING.trimmed_before)
        for one in all_strips(edit)
        if one.type == "SCENE" and frame in frames_of(one)
    ]
    assert np.ptp(starts) / 2 / FPS == pytest.approx(0.08, abs=0.011)


def test_switching_to_a_stage_of_a_live_scene_that_has_changed_shows_it(scene):
    """Blender 4.2 crashes here unless the stage is evaluated before we pose anything."""
    guard, bell = bell_beside_a_guard(scene)
    edited(scene)
    bpy.context.window.scene = scene
    bell.location.z += 0.1
    for name in ("Scene Action", "Scene Replay", "Scene Action"):
        guard.ava.influence_gaze *= 0.9
        bpy.context.window.scene = bpy.data.scenes[name]
        assert api.last_error(bpy.context.scene) is None


def test_an_edit_survives_its_agent(scene):
    guard, _ = bell_beside_a_guard(scene)
    edited(scene)
    api.remove_agent(guard)
    assert bpy.ops.ava.remove_explainer() == {"FINISHED"}
    assert sorted(bpy.data.objects.keys()) == ["Bell", "Guard", "Guard Skin"]


@pytest.mark.parametrize("is_baked", [False, True], ids=["live", "baked"])
def test_a_rigid_body_is_filmed_where_it_falls(scene, tmp_path, is_baked):
    watcher(scene, frames=40)
    ball = add_ball(scene, (0.3, -3, 4))
    with bpy.context.temp_override(object=ball, active_object=ball):
        bpy.ops.rigidbody.object_add()
    api.add_stimulus(ball)
    quick_to_render(scene)
    if is_baked:
        api.bake()
    edit = edited(scene)
    assert not scene.rigidbody_world.point_cache.is_baked
    for frame in (1, 2, 3):
        picture(edit, frame, tmp_path)
        filmed_at(edit, frame)
    scene = reopened(tmp_path / "edit.blend")
    edit, ball = explainer.edit_of(scene), scene.objects["Ball"]
    stage = filmed_at(edit, frames_of(texts_in(edit)[0]).start + 14)
    fallen = 4 - 9.81 / 2 * ((stage.frame_current_final - 1) / FPS) ** 2
    assert fallen < 3.5
    assert evaluated(stage, ball).matrix_world.translation.z == pytest.approx(fallen, abs=0.35)
    bpy.ops.ava.remove_explainer()
    assert track(scene, ball, range(1, 14))[-1, 2, 3] == pytest.approx(4 - 9.81 / 8, abs=0.1)


def test_the_command_writes_an_edit_into_a_copy(scene, tmp_path):
    bell_beside_a_guard(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in.blend"))
    assert run(["explain", str(tmp_path / "in.blend"), "--out", str(tmp_path / "out.blend"), "--size", "90x160"]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    assert explainer.edit_of(bpy.context.scene).render.resolution_y == 160
