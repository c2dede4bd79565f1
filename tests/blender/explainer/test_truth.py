"""An explainer films the scene as it now is, and tells its present take or is refused."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import explainer
from ava_perception.blender.data.sequencer import TIMING, all_strips, frames_of, new_effect, strips_of
from ava_perception.blender.stock.mannequin import add_mannequin
from ava_perception.blender.video.soundtrack import mix_soundtrack
from support.explained import (
    bell_beside_a_guard,
    copied,
    edited,
    filmed_at,
    quick_to_render,
    rendered,
    shown,
    texts_in,
    words_in,
)
from support.overlay_scenes import pixels
from support.penalty_scene import keeper_in
from support.scenes import add_box, key, needs_audio, write_wave

FPS = 24
VERDICTS = ("Goal:", "Saved:", "Caught:", "No goal:", "Woodwork:", "Blocked:", "Missed:", "Reached:")


def test_a_changed_take_is_told_anew_round_what_the_user_added(scene, tmp_path):
    _, bell = bell_beside_a_guard(scene)
    edit = edited(scene)
    before, german = words_in(edit), copied(edit, "FULL_COPY", "German cut")
    logo = new_effect(edit, "COLOR", "Logo", 3, range(1, 900))
    (camera := filmed_at(edit, 1).camera).location.z += 1
    place, bell.delta_location.y, bell.name = camera.location.copy(), -1.5, "Gong"
    rendered(edit, 1, tmp_path)
    assert (frames_of(logo), filmed_at(edit, 1).camera.location, edit.frame_end) == (range(1, 900), place, 1)
    assert words_in(german) == before
    with pytest.raises(api.AvaError, match="your own copy"):
        rendered(german, 1, tmp_path)
    told = words_in(edit)
    bpy.ops.ava.remove_explainer()
    assert told == words_in(edited(scene)) != before


def reword(edit):
    texts_in(edit)[-1].text = "Hört, hört"


def hold_longer(edit):
    last = max(strips_of(edit), key=lambda one: frames_of(one).stop)
    setattr(last, TIMING.end, frames_of(last).stop + 10)


@pytest.mark.parametrize(("change", "cause"), [(reword, "reworded"), (hold_longer, "undo your changes")])
def test_the_user_s_work_on_a_changed_take_is_neither_rendered_nor_lost(scene, tmp_path, change, cause):
    _, bell = bell_beside_a_guard(scene)
    change(edit := edited(scene))
    strips = [(one.name, frames_of(one), getattr(one, "text", "")) for one in all_strips(edit)]
    # The words stay as they were, and all else comes later.
    bell.ava_stimulus.sounds[0].frame += 6
    with pytest.raises(api.AvaError, match=f"take has changed.*{cause}.*Undo"):
        rendered(edit, 1, tmp_path)
    assert [(one.name, frames_of(one), getattr(one, "text", "")) for one in all_strips(edit)] == strips
    assert not list(tmp_path.iterdir())
    bell.ava_stimulus.sounds[0].frame -= 6
    api.bake()
    rendered(edit, 1, tmp_path)


def add_compositor(scene, folder):
    """It inverts the picture, and writes a pass."""
    if bpy.app.version >= (5, 0):
        tree = scene.compositing_node_group = bpy.data.node_groups.new("Grade", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    else:
        scene.use_nodes = True
        (tree := scene.node_tree).nodes.clear()
    end = "NodeGroupOutput" if bpy.app.version >= (5, 0) else "CompositorNodeComposite"
    kinds = ("CompositorNodeRLayers", "CompositorNodeInvert", end, "CompositorNodeOutputFile")
    layers, invert, output, passes = map(tree.nodes.new, kinds)
    if hasattr(passes, "file_output_items"):
        passes.directory, scene.render.compositor_device = str(folder), "CPU"
        passes.file_output_items.new("RGBA", "Pass")
    else:
        passes.base_path = str(folder)
    tree.links.new(layers.outputs["Image"], invert.inputs["Color"])
    tree.links.new(layers.outputs["Image"], passes.inputs[0])
    tree.links.new(invert.outputs[0], output.inputs[0])


@pytest.mark.filterwarnings("ignore:.*compositing_node_group")
def test_it_films_later_objects_hiding_and_compositing_as_a_new_edit_would(scene, tmp_path):
    bell_beside_a_guard(scene)
    api.bake()
    hidden = bpy.data.collections.new("Set")
    scene.collection.children.link(hidden)
    hidden.objects.link(crate := add_box(scene, (1, 0.3, 0.3), (0.6, 0.6, 0.6), "Crate"))
    scene.collection.objects.unlink(crate)
    edit = edited(scene)
    first = rendered(edit, 1, tmp_path)
    scene.view_layers[0].layer_collection.children["Set"].exclude = True
    add_box(scene, (1.8, 0.5, 0.2), (0.4, 0.4, 0.4), "Stool")
    scene.display.shading.light, scene.view_settings.exposure = "FLAT", -0.5
    second = rendered(edit, 1, tmp_path)
    add_compositor(scene, tmp_path / "passes")
    third = rendered(edit, 1, tmp_path)
    assert np.abs(second - first).max() > 50
    assert third[-1, 0].min() > 150 > second[-1, 0].max()
    bpy.ops.ava.remove_explainer()
    assert np.abs(rendered(edited(scene), 1, tmp_path) - third).max() <= 1
    api.render_video(tmp_path / "plain.png", frames=(1, 1))
    assert not (tmp_path / "passes").exists()


def test_rigid_bodies_are_filmed_as_they_now_fall_and_can_be_played_in_any_scene(scene, tmp_path):
    bell_beside_a_guard(scene)
    crate = add_box(scene, (1.2, 0.3, 40), (0.5, 0.5, 0.5), "Crate")
    with bpy.context.temp_override(object=crate, active_object=crate):
        bpy.ops.rigidbody.object_add()
    api.bake()
    edit = edited(scene)
    without = rendered(edit, 20, tmp_path)
    crate.location.z = 1 + 9.81 / 2 * ((filmed_at(edit, 20).frame_current - 1) / FPS) ** 2
    rows = np.flatnonzero((np.abs(rendered(edit, 20, tmp_path) - without) > 20).any(axis=(1, 2)))
    assert rows.mean() == pytest.approx(len(without) / 2, abs=15)
    for one in (scene, *explainer.explainers_of(scene)[0].stages.values()):
        for frame in range(1, 9):
            shown(one).frame_set(frame)
    bpy.ops.wm.read_homefile(use_empty=True)


@needs_audio
@pytest.mark.parametrize("stretched_to", [100, 200, 50])
def test_the_scene_s_sound_is_in_step_under_time_stretching_and_follows_a_change(scene, tmp_path, stretched_to):
    import aud

    bell_beside_a_guard(scene)
    scene.render.frame_map_new, scene.frame_end = stretched_to, 60 * stretched_to // 100
    api.bake()
    edit = edited(scene)
    ring = strips_of(scene).new_sound("Ring", str(write_wave(tmp_path / "ring.wav", [0.5])), 1, 1)
    for key_frame in (20, 30):
        setattr(ring, TIMING.start, key_frame * stretched_to // 100)
        bpy.ops.ava.edit_explainer()
        sound = aud.Sound(str(mix_soundtrack(edit, tmp_path, 1).path))
        heard = 1 + FPS * (np.abs(sound.data()[:, 0]) > 0.03).argmax() / sound.specs[0]
        assert heard == pytest.approx(key_frame - filmed_at(edit, 1).frame_current + 1, abs=0.3)


def test_both_panes_are_on_the_same_side_of_a_cut(scene):
    keeper_in(scene, seconds=2.5)
    api.add_shot((0, -11, 0.11), (0.9, 0, 1.2), speed=21, frame=30)
    api.add_stimulus(extra := add_box(scene, (4, -14, 1), (0.5, 0.5, 2), "Extra"))
    key(extra, {28: (4, -14, 1), 29: (-4, -14, 1)})
    edit = edited(scene)
    panes = [one for one in all_strips(edit) if one.type == "SCENE" and one.scene.name.endswith("Eyes")]
    firsts = [(one.scene.frame_start + getattr(one, TIMING.trimmed_before)) / 2 for one in panes]
    assert min(firsts) == 29 < max(firsts)


def test_freezes_do_not_count_as_progress(scene, tmp_path):
    bell_beside_a_guard(scene)
    edit = edited(scene)
    freeze = next(frames_of(one) for one in texts_in(edit) if one.text.startswith("Guard hears"))
    edit.frame_start, edit.frame_end, steps = freeze.start - 3, freeze.start + 20, []
    api.render_explainer(tmp_path / "out.png", progress=steps.append)
    assert len({step for step in steps if step > 0.05}) == 4
    assert np.array_equal(*(pixels(tmp_path / f"out_{frame:04}.png") for frame in (freeze.start, edit.frame_end)))


def pitch(scene, seconds=5.0):
    quick_to_render(scene)
    api.add_goal()
    keeper = keeper_in(scene, seconds=seconds)
    keeper.location.y = -2.5
    return keeper


def story(scene):
    return [text for text in words_in(edited(scene)) if " away" in text or text.startswith(VERDICTS)]


@pytest.mark.parametrize(
    ("start", "received", "wait"),
    [((-9, -20, 0.11), (3, -12, 0.11), 0), ((14, -1, 0.11), (2, -9, 0.11), 30), ((0, -30, 0.11), (0, -14, 0.11), 0)],
    ids=["square", "cut back and stopped", "through"],
)
def test_a_pass_is_not_told_as_a_shot_and_the_distance_is_to_the_goal(scene, start, received, wait):
    pitch(scene)
    api.add_shot(start, received, speed=17, frame=12)
    api.add_shot(received, (-3.3, 0, 2.1), speed=28).ava_shot.frame += wait
    outcome = api.shot_results()[-1].outcome
    kick, verdict = story(scene)
    assert float(kick.split()[3]) == pytest.approx(np.hypot(*received[:2]), abs=0.55)
    assert verdict.startswith({"goal": "Goal", "parry": "Saved", "catch": "Caught"}[outcome])


def test_a_defender_s_block_is_not_the_keeper_s_save(scene):
    pitch(scene, seconds=3.0)
    api.make_agent(defender := add_mannequin(scene, "Defender", (0, -11, 0)))
    defender.ava.jumpiness = 0
    api.add_shot((0, -16, 0.11), (0, 0, 2.2), speed=24, frame=20)
    assert api.shot_results()[0].agent == defender
    assert story(scene)[-1] == "Blocked: the ball never got as far as Keeper"


def test_a_through_ball_that_is_cut_out_is_no_shot(scene):
    pitch(scene, seconds=3.5)
    api.make_agent(defender := add_mannequin(scene, "Defender", (0, -22, 0)))
    defender.ava.jumpiness = 0
    api.add_shot((0, -26, 0.11), (0, -12, 0.8), speed=22, frame=12)
    # The shot that waits for it lies past the last frame, or it would be struck from wherever the ball has gone.
    api.add_shot((0, -12, 0.8), (3, 0, 1), speed=25).ava_shot.frame += 100
    assert api.shot_results()[0].agent == defender
    assert not [text for text in story(scene) if text.startswith(("A shot", "Saved", "No goal"))]


def test_a_shot_that_is_still_in_the_air_at_the_end_gets_no_verdict(scene):
    pitch(scene, seconds=1.5)
    api.add_shot((0, -25, 0.11), (3, 0, 2), speed=22, frame=20)
    assert not [text for text in story(scene) if text.startswith(VERDICTS)]
