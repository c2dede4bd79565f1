"""What was deleted or renamed leaves the file, and what we only let go of stays in it."""

import json
import zlib

import bpy
import pytest
from ava_perception import api
from support.bakes import onlooker, sway
from support.generated_rigs import humanoid
from support.scenes import add_ball, needs_audio, still_ball, write_wave

SECRET = "Prototype"


def delete(obj):
    with bpy.context.temp_override(selected_objects=[obj]):
        bpy.ops.object.delete()


def saved(folder):
    """With the stored takes unpacked."""
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shared.blend"), compress=False)
    takes = [zlib.decompress(mesh["take"]) for mesh in bpy.data.meshes if "take" in mesh]
    return b"".join([(folder / "shared.blend").read_bytes(), *takes])


def holds_the_secret(data):
    return any(SECRET.encode(encoding) in data for encoding in ("utf-8", "utf-32-le"))


def as_beat(rig, secret, folder):
    api.add_beat(rig, "look", 3, secret)


def as_look_at(rig, secret, folder):
    rig.ava.look_at = secret


def as_cause(rig, secret, folder):
    action, rig.animation_data.action = sway(rig, ["head"]), None
    api.add_stimulus(secret)
    api.add_reaction(rig, "heard", action, stimulus=secret)


def as_aim(rig, secret, folder):
    api.add_goal()
    api.add_shot(frame=900).ava_shot.aim = secret


def as_voice(rig, secret, folder):
    editor = bpy.context.scene.sequence_editor_create()
    editor.strips.new_sound("Line", str(write_wave(folder / "line.wav", [0.5])), 1, 1)
    bpy.context.view_layer.objects.active = secret
    bpy.ops.ava.assign_strip(strip="Line")


@pytest.mark.parametrize("use", [as_beat, as_look_at, as_cause, as_aim, pytest.param(as_voice, marks=needs_audio)])
def test_a_deleted_object_that_we_pointed_at_leaves_the_file(scene, tmp_path, use):
    rig, _ = onlooker(scene, 4)
    use(rig, secret := add_ball(scene, (1, -2, 1), SECRET), tmp_path)
    delete(secret)
    assert not holds_the_secret(saved(tmp_path))


def test_a_deleted_agent_and_a_deleted_stimulus_of_a_bake_leave_the_file(scene, tmp_path):
    onlooker(scene, 4)
    api.make_agent(other := humanoid(name=SECRET).obj)
    delete(other)
    assert not holds_the_secret(saved(tmp_path))
    secret = still_ball(scene, name=SECRET)
    api.bake()
    delete(secret)
    assert not holds_the_secret(saved(tmp_path))


def test_a_target_that_is_only_in_another_scene_is_kept(scene):
    rig, ball = onlooker(scene, 4)
    api.add_beat(rig, "look", 3, ball)
    bpy.data.scenes.new("Store").collection.objects.link(ball)
    scene.collection.objects.unlink(ball)
    bpy.context.view_layer.update()
    assert rig.ava_direction.beats[0].target == ball


@pytest.mark.parametrize("is_saved", [False, True])
def test_undoing_a_deletion_brings_back_what_pointed_at_it(scene, tmp_path, is_saved):
    rig, ball = onlooker(scene, 4)
    as_beat(rig, ball, tmp_path), as_look_at(rig, ball, tmp_path)
    bpy.ops.ed.undo_push(), bpy.ops.ed.undo_push()
    # As in a window, the step is noted before any handler runs.
    scene.collection.objects.unlink(ball)
    bpy.ops.ed.undo_push()
    bpy.context.view_layer.update()
    assert rig.ava.look_at is None
    if is_saved:
        saved(tmp_path)
    bpy.ops.ed.undo()
    rig, ball = bpy.data.objects["Rig"], bpy.data.objects["Ball"]
    assert rig.ava.look_at == rig.ava_direction.beats[0].target == ball


def test_an_old_name_is_neither_saved_nor_exported(scene, tmp_path):
    rig, _ = onlooker(scene, 4)
    secret = still_ball(scene)
    secret.name, secret.ava_stimulus.take_over, rig["note"] = SECRET, True, "mine"
    api.add_beat(rig, "look", 3, secret)
    api.bake()
    secret.name = "Thing"
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "out"), export_format="GLTF_SEPARATE", export_extras=True)
    text = (tmp_path / "out.gltf").read_text()
    assert SECRET not in text and '"ava' not in text
    assert {"note": "mine"} in [node.get("extras") for node in json.loads(text)["nodes"]]
    assert not holds_the_secret(saved(tmp_path))
    assert scene.timeline_markers.keys() == ["» Rig: look at Thing"]
    assert secret in [event.stimulus for event in api.events()]
    api.go_live()
    assert not api.kept_takes()


def test_a_bake_still_names_what_is_no_longer_a_stimulus(scene):
    _, ball = onlooker(scene)
    api.bake()
    api.remove_stimulus(ball)
    assert {event.stimulus for event in api.events()} == {ball}


@pytest.mark.parametrize("remove", [api.remove_agent, lambda rig: bpy.ops.ava.remove_reaction(index=0)])
def test_an_action_that_only_a_reaction_used_is_saved(scene, tmp_path, remove):
    rig, ball = onlooker(scene, 4)
    as_cause(rig, ball, tmp_path)
    name, bpy.context.view_layer.objects.active = rig.ava_direction.reactions[0].action.name, rig
    remove(rig)
    saved(tmp_path)
    bpy.ops.wm.revert_mainfile()
    assert name in bpy.data.actions
