"""A copy of ours is the user's: we delete only what we made, and what is done in one scene changes no other."""

import tempfile

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import explainer
from ava_perception.blender.data.members import agents_in
from ava_perception.blender.overlays import holder, storage
from support.explained import bell_beside_a_guard, copied, edited, filmed_at, rendered, shown, words_in
from support.overlay_scenes import add_watcher, reopened, watching
from support.scenes import add_box

# Only the first keeps the sequencer's strips.
KINDS = ("FULL_COPY", "LINK_COPY", "EMPTY")


def test_remove_spares_every_kind_of_copy_and_all_that_they_show(scene, tmp_path):
    bell_beside_a_guard(scene)
    api.bake()
    edit = edited(scene)
    originals = {"edit": edit, "stage": bpy.data.scenes["Scene Replay"], "own": scene}
    copies = [copied(one, kind, f"A {name} {kind}") for name, one in originals.items() for kind in KINDS]
    assert [len(agents_in(one)) for one in copies] == [0, 0, 0, 1, 1, 0, 1, 1, 0]
    assert [explainer.edit_of(one) for one in copies[1:]] == [None] * 8
    before = {one.name: (sorted(one.objects.keys()), words_in(one)) for one in copies}
    picture = rendered(copies[0], 70, tmp_path)
    shown(copies[-2])
    assert not bpy.ops.ava.remove_explainer.poll()
    shown(scene)
    bpy.ops.ava.remove_explainer()
    scenes = reopened(tmp_path / "after.blend") and bpy.data.scenes
    assert "Scene Explainer" not in scenes
    assert {name: (sorted(scenes[name].objects.keys()), words_in(scenes[name])) for name in before} == before
    assert np.array_equal(rendered(scenes["A edit FULL_COPY"], 70, tmp_path), picture)
    bpy.data.batch_remove([scenes[name] for name in before])
    bpy.ops.ava.remove_explainer()
    assert (scenes.keys(), bpy.data.texts.keys(), bpy.data.masks.keys()) == (["Scene"], [], [])


def test_remove_spares_a_duplicate_of_our_camera_and_what_the_user_added(scene, tmp_path):
    bell_beside_a_guard(scene)
    stage = filmed_at(edited(scene), 1)
    for name, home in (("In the stage", stage), ("Taken home", scene)):
        duplicate = stage.camera.copy()
        duplicate.name = name
        home.collection.objects.link(duplicate)
    bpy.ops.ava.remove_explainer()
    api.remove_agent(scene.objects["Guard"])
    scene = reopened(tmp_path / "after.blend")
    assert sorted(obj.name for obj in bpy.data.objects if obj.type == "CAMERA") == ["In the stage", "Taken home"]
    assert "Taken home" in scene.objects


def test_playing_a_copy_of_a_stage_leaves_the_replay_as_it_was(scene):
    bell_beside_a_guard(scene)
    edited(scene)
    replay = bpy.data.objects["AVA Replay Overlays"].data
    digest, copy = replay[storage.DIGEST], shown(copied(bpy.data.scenes["Scene Replay"], "LINK_COPY", "Next shot"))
    copy.ava_overlays.as_rendered = True
    bpy.ops.ava.update_overlays()
    copy.frame_set(8)
    assert len(holder.find(copy).data.vertices)
    assert replay[storage.DIGEST] == digest


def test_a_duplicate_of_the_overlays_outlasts_their_agent_and_the_next_bake(scene):
    watcher, _ = watching(scene)
    api.bake()
    duplicate = holder.find(scene).copy()
    duplicate.data = duplicate.data.copy()
    bpy.data.collections["AVA Overlays"].objects.link(duplicate)
    digest = duplicate.data[storage.DIGEST]
    api.remove_agent(watcher)
    add_watcher(scene, "Other", x=2)
    api.bake()
    assert duplicate.name in scene.objects
    assert duplicate.data[storage.DIGEST] == digest != holder.find(scene).data[storage.DIGEST]


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_copied_scene_with_another_look_and_cast_leaves_the_first_one_s_overlays(scene, tmp_path, kind):
    watching(scene)
    api.bake()

    def overlays():
        mesh = holder.find(scene).data
        return mesh[storage.DIGEST], [material.diffuse_color[:] for material in mesh.materials]

    before, copy = overlays(), shown(copied(scene, kind, "Take two"))
    copy.ava_overlays.style = "paper"
    for agent in agents_in(copy):
        copy.collection.objects.unlink(agent)
    other = add_watcher(copy, "Other", x=2)
    api.bake(copy)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "both.blend"), copy=True)
    assert overlays() == before
    api.remove_agent(other, scene=copy)
    assert overlays() == before


def test_the_saved_edit_tells_nothing_of_this_machine_or_of_what_was_deleted(scene, tmp_path, monkeypatch):
    # On Windows, the temporary folder has the user's name in it.
    (private := tmp_path / "a folder of some length" / "private").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(private))
    bell_beside_a_guard(scene)
    secret = add_box(scene, (9, 9, 0), (1, 1, 1), "Prototype")
    edited(scene)
    with bpy.context.temp_override(selected_objects=[secret]):
        bpy.ops.object.delete()
    bpy.ops.outliner.orphans_purge(do_recursive=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shared.blend"), compress=False, copy=True)
    saved = (tmp_path / "shared.blend").read_bytes()
    assert "Prototype" not in {*bpy.data.objects.keys(), *bpy.data.meshes.keys()}
    assert b"datafiles/fonts" not in saved
    assert b"length/private" not in saved.replace(b"\\", b"/")


def as_format_2_stamped_it(scene):
    (own,) = explainer.explainers_of(scene)
    edit, stages = own.edit, own.stages
    edit["ava_frames"], edit["ava_told"] = (scene.frame_start, scene.frame_end), "\n".join(own.notes["captions"])
    for name, one in (stages | {None: edit}).items():
        one.id_properties_ensure().update({"ava_explains": scene} | ({"ava_stage": name} if name else {}))
        del one["ava_explainer"]
    bpy.data.texts.remove(own.record)
    return edit, stages["Action"]


def test_an_edit_of_format_2_is_told_from_its_copies_and_kept_when_it_is_made_again(scene, tmp_path):
    bell_beside_a_guard(scene)
    edited(scene)
    edit, stage = as_format_2_stamped_it(scene)
    words = words_in(edit)
    for one, name in ((edit, "A cut"), (stage, "A shot")):
        copy = one.copy()
        copy.name, copy.use_fake_user = name, True
    scene, scenes = reopened(tmp_path / "old.blend"), bpy.data.scenes
    edit = explainer.edit_of(scene)
    assert (edit.name, len(agents_in(scenes["A shot"])), agents_in(scenes["Scene Action"])) == (
        "Scene Explainer",
        1,
        [],
    )
    rendered(edit, 1, tmp_path)
    assert (words_in(edit), len(scenes)) == (words, 7)
    scene.objects["Bell"].name = "Gong"
    rendered(edit, 1, tmp_path)
    assert words_in(edit) == [text.replace("Bell", "Gong") for text in words]
    bpy.ops.ava.remove_explainer()
    assert words_in(scenes["A cut"]) == words_in(scenes["Scene Explainer (earlier)"]) == words
    assert "A shot" in scenes
