"""The overlays' data through baking, switching, saving and removal."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.bake.bake import bake
from ava_perception.blender.overlays import baking, holder, storage, upkeep
from ava_perception.blender.session.states import peek
from ava_perception.presentation.overlays.layers import LAYERS
from ava_perception.presentation.overlays.styles import Ink
from support.overlay_scenes import add_watcher, inked, only, render, rendered_vertices, reopened, watching

KINDS = ("objects", "meshes", "materials", "node_groups", "collections", "fonts", "images", "scenes", "curves")


def census():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in KINDS}


def baked(scene):
    return storage.read(holder.find(scene).data)


def test_removing_the_last_agent_leaves_nothing(scene):
    watcher, _ = watching(scene)
    api.remove_agent([watcher])
    before = census()
    assert not any("AVA" in name for names in before.values() for name in names)
    api.make_agent([watcher])
    only(watcher, *LAYERS)
    scene.ava_overlays.style = "paper"
    api.bake(scene)
    api.remove_agent([watcher])
    assert census() == before
    assert not watcher.is_property_set("ava_overlays")
    assert not scene.is_property_set("ava_overlays")


def test_what_the_user_put_in_our_collection_stays_in_the_scene(scene):
    watcher, _ = watching(scene)
    note = bpy.data.objects.new("Note", None)
    bpy.data.collections["AVA Overlays"].objects.link(note)
    api.remove_agent([watcher])
    assert "Note" in scene.objects


def test_removing_one_of_two_agents_keeps_the_others_bake(scene):
    watcher, _ = watching(scene)
    other = add_watcher(scene, "Other", x=5)
    for agent in (watcher, other):
        only(agent, "attention")
    api.bake(scene)
    other.name = "Renamed"
    assert not baking.is_outdated(scene)
    api.remove_agent([watcher])
    assert baked(scene).shapes.origin[:, 0] == pytest.approx(5, abs=0.2)
    assert set(baked(scene).frame) == set(range(1, 21))
    assert not baking.is_outdated(scene)


def test_a_layer_switched_after_a_bake_is_in_the_next_render(scene, tmp_path):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    api.bake(scene)
    only(watcher, "attention")
    picture = render(scene, tmp_path, 14)
    assert inked(picture, Ink.ATTENTION).any()
    assert not inked(picture, Ink.BELIEF).any()


def test_after_reopening_a_switched_layer_is_reported_until_the_overlays_are_updated(scene, tmp_path):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    api.bake(scene)
    scene = reopened(tmp_path / "baked.blend")
    before = baked(scene).at(14)
    assert not baking.is_outdated(scene)
    scene.objects["Watcher"].ava_overlays.gaze = True
    assert baking.is_outdated(scene)
    assert bpy.ops.ava.update_overlays() == {"FINISHED"}
    assert not baking.is_outdated(scene)
    after = baked(scene).at(14)
    assert Ink.GAZE in after.ink
    assert after.origin[after.ink != Ink.GAZE] == pytest.approx(before.origin, abs=1e-5)


def test_switches_and_renders_keep_the_take(scene, tmp_path):
    watcher, _ = watching(scene)
    scene.frame_set(14)
    take = peek(scene).take
    for owner, name, value in ((watcher, "labels", True), (scene, "style", "paper")):
        setattr(owner.ava_overlays, name, value)
        upkeep.after_switching()
        assert peek(scene).take is take
    render(scene, tmp_path, 14)
    scene.frame_set(15)
    assert peek(scene).take is take


def test_baked_overlays_block_nobodys_sight(scene):
    watcher, _ = watching(scene)
    only(watcher, *LAYERS)
    api.bake(scene)
    first = holder.find(scene).data[storage.DIGEST]
    api.bake(scene)
    assert holder.find(scene).data[storage.DIGEST] == first
    assert Ink.BLOCKED_SIGHT not in baked(scene).shapes.ink[~baked(scene).shapes.pinned]


def test_going_live_empties_the_bake_and_a_cancelled_bake_changes_nothing(scene):
    watching(scene)
    api.bake(scene)
    api.go_live(scene)
    before, work = census(), bake(scene)
    next(done for done in work if done > 0.9)
    work.close()
    assert census() == before
    scene.frame_set(14)
    assert not len(rendered_vertices(scene))


def test_a_deleted_overlay_object_comes_back(scene, tmp_path):
    watching(scene)
    before = census()
    bpy.data.objects.remove(holder.find(scene))
    scene.frame_set(14)
    bpy.ops.ava.update_overlays()
    assert census() == before
    assert inked(render(scene, tmp_path, 14), Ink.BELIEF).any()


def test_two_scenes_keep_their_own_overlays(scene):
    watcher, _ = watching(scene)
    second = bpy.data.scenes.new("Second")
    second.view_layers[0].update()
    add_watcher(second, "Other")
    api.bake(scene)
    assert not baking.is_baked(holder.find(second).data)
    api.remove_agent([watcher])
    assert holder.find(scene) is None
    assert holder.find(second).modifiers[0].node_group is not None


def test_labels_take_any_name(scene):
    watcher, ball = watching(scene)
    watcher.name, ball.name = 'Gardien "é" \\ ' + "x" * 40, " "
    only(watcher, "labels")
    api.bake(scene)
    scene.frame_set(14)
    assert len(rendered_vertices(scene)) > 500
    assert np.isfinite(rendered_vertices(scene)).all()


def test_a_bake_is_small(scene):
    watching(scene)
    api.bake(scene)
    assert len(baked(scene).frame) < 40 * scene.frame_end


def test_baked_labels_follow_a_new_name(scene, tmp_path):
    watcher, ball = watching(scene)
    only(watcher, "labels")
    api.bake(scene)
    ball.name = "A much longer name"
    renamed = holder.find(reopened(tmp_path / "renamed.blend")).data[storage.DIGEST]
    api.bake()
    assert holder.find(bpy.context.scene).data[storage.DIGEST] == renamed


def test_a_linked_copy_with_another_look_shows_the_same_bake_in_its_own_way(scene, tmp_path):
    watching(scene)
    bpy.ops.scene.new(type="LINK_COPY")
    copy = bpy.context.scene
    copy.ava_overlays.style = "paper"
    api.bake(scene)
    assert inked(render(copy, tmp_path, 14), Ink.ATTENTION, "paper", within=15).any()
    assert holder.find(copy) != holder.find(scene)
    api.go_live(scene)
    assert not baking.is_baked(holder.find(copy).data)
