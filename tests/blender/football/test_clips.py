"""A pack of a goalkeeper's clips, read back from each format."""

import json

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import length
from ava_perception.blender.football.pack import export
from ava_perception.blender.stock.mannequin import add_mannequin
from ava_perception.cli.main import run
from PIL import Image
from support.clips import figures_of, read_pack
from support.rigs import import_sample, rigify_human
from support.skins import add_rigify_skin

DIVE = "dive_high_right"
FPS = 12  # Keying, writing and reading back take time by the frame.
MOVES = ("set", "step_left", DIVE)
BOUNDS = {"from_bake": 0.01, "ends_turned": 2.0, "ends_moved": 0.005, "root_off": 0.001, "from_ball": 0.1}
KINDS = ("objects", "meshes", "armatures", "actions", "scenes", "collections", "shape_keys", "materials", "images")


@pytest.fixture(scope="module")
def drills_by_body():
    return {}


@pytest.fixture
def one_search(monkeypatch, drills_by_body):
    """The exports of one body share the search for its moves, which is most of their time."""
    search = export.find_drills

    def once(body, profile, moves, variations):
        if (key := (body.rest.round(3) + 0.0).tobytes()) not in drills_by_body:
            drills_by_body[key] = yield from search(body, profile, MOVES, variations)
        return [drill for drill in drills_by_body[key] if drill.move in moves]

    monkeypatch.setattr(export, "find_drills", once)


@pytest.fixture
def one_sheet(monkeypatch):
    """It is the same for each format."""
    draw, drawn = export.contact_sheet, []

    def once(*arguments):
        if not drawn:
            drawn.append((yield from draw(*arguments)))
        return drawn[0]

    monkeypatch.setattr(export, "contact_sheet", once)


def character(name, scene, request):
    if name == "mannequin":
        return add_mannequin(scene, location=(3, 2, 1), turn=2.0)
    if name != "Rigify":
        return import_sample(request.getfixturevalue("samples"), name)
    add_rigify_skin(obj := rigify_human())
    return obj


def state():
    context = bpy.context
    context.view_layer.update()
    blocks = {kind: [(one.name, one.session_uid, one.users) for one in getattr(bpy.data, kind)] for kind in KINDS}
    poses = [[bone.matrix.copy() for bone in obj.pose.bones] for obj in context.scene.objects if obj.pose]
    objects = [(obj.matrix_world.copy(), obj.mode, obj.select_get(), list(obj.keys())) for obj in context.scene.objects]
    return blocks, poses, objects, context.scene.name, context.scene.frame_current, context.object


@pytest.mark.parametrize("name", ["mannequin", "Quaternius", "Rocketbox", "Rigify"])
def test_each_format_plays_the_clips_from_set_to_set(scene, tmp_path, request, capfd, one_search, one_sheet, name):
    obj, paths = character(name, scene, request), [tmp_path / f"{kind}.{kind}" for kind in ("blend", "glb", "fbx")]
    scene.render.fps = FPS
    own_name, own_bones, before = obj.name, set(obj.data.bones.keys()), state()
    for path in paths:
        api.export_clips(obj, path, moves=MOVES)
    assert state() == before

    bake = read_pack(paths[0])
    assert "Library file" not in "".join(capfd.readouterr())
    assert bpy.context.scene.name == "Clips"
    notes, root = bake.notes["clips"], bake.notes["root_bone"]
    assert {one.name: one.frame for one in bpy.data.actions[DIVE].pose_markers} == {
        marker: at["frame"] for marker, at in notes[DIVE]["markers"].items()
    }
    assert list(notes[DIVE]["markers"]) == ["take_off", "touch", "landing"]
    assert [bpy.data.actions[clip].use_cyclic for clip in notes] == [True, True, False]
    assert not any(bone.constraints for bone in bpy.data.objects[own_name].pose.bones)
    kept = {bone for bone in own_bones if name != "Rigify" or bone.startswith("DEF-")}
    assert set(bake.bones) == kept | {root}
    # He faces -Y, so his left is +X.
    assert notes[DIVE]["travel"][0] < -0.8
    assert notes["step_left"]["travel"][0] > 0.3
    assert notes[DIVE]["ball_at_touch"][2] > 2.0

    for pack in (bake, *map(read_pack, paths[1:])):
        for clip, figures in figures_of(pack, bake).items():
            assert {what: value for what, value in figures.items() if value > BOUNDS[what]} == {}, clip
        assert abs(pack.skin[:, 2].min()) < 0.02
        assert np.ptp(pack.skin, axis=0) == pytest.approx(np.ptp(bake.skin, axis=0), abs=0.03)
    assert len(list(tmp_path.iterdir())) == 9


def test_a_live_keeper_is_exported_in_place_and_left_as_it_was(scene, tmp_path, one_search):
    obj = add_mannequin(scene)
    api.make_agent(obj, "goalkeeper")
    scene.render.fps = FPS
    bpy.data.actions.new(DIVE).use_fake_user = True
    bpy.context.view_layer.objects.active = obj
    obj.select_set(True)
    scene.frame_set(3)
    bpy.ops.object.mode_set(mode="POSE")
    before = state()
    assert bpy.ops.ava.export_clips(filepath=str(tmp_path / "a.glb"), moves={"set", DIVE}, in_place=True) == {
        "FINISHED"
    }
    assert state() == before

    def cancel(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.export_clips(obj, tmp_path / "b.glb", moves=[DIVE], progress=cancel)
    assert state() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.glb", "a.json", "a_sheet.png"]

    pack = read_pack(tmp_path / "a.glb")
    points = pack.played[DIVE][..., :3, 3]
    assert length(points[:, pack.bones.index("root")]).max() < 1e-4
    assert length(points[:, pack.parts["hips"], :2]).max() < 0.6
    assert figures_of(pack, pack)[DIVE]["from_ball"] < BOUNDS["from_ball"]
    red, _, blue = np.asarray(Image.open(tmp_path / "a_sheet.png")).astype(int).T
    has_ball, has_skin = ((more > 50).any(axis=0).reshape(2, -1).any(axis=1) for more in (red - blue, blue - red))
    assert (has_ball.tolist(), has_skin.tolist()) == ([False, True], [True, True])


def test_the_command_takes_a_character_from_another_format(scene, tmp_path):
    add_mannequin(scene)
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "hero.fbx"), add_leaf_bones=False)
    words = ["clips", str(tmp_path / "hero.fbx"), "--out", str(tmp_path / "keeper.glb"), "--moves", "step_right"]
    assert run([*words, "--variations", "2"]) == 0
    first, second = json.loads((tmp_path / "keeper.json").read_text())["clips"].items()
    assert (first[0], second[0]) == ("step_right", "step_right_2")
    assert abs(first[1]["travel"][0] - second[1]["travel"][0]) > 0.2


@pytest.mark.parametrize(
    ("words", "armatures", "cause"),
    [
        ("--out a.glb --moves set,bicycle", 1, "bicycle"),
        ("--out a.glb --variations 0", 1, "from 1 to"),
        ("--out a.obj", 1, ".glb, .fbx, .blend"),
        ("--out hero.blend", 1, "holds the character itself"),
        ("--out hero.blend/a.glb", 1, "Cannot write"),
        ("--out notes.glb", 1, "not a pack's"),
        ("--out a.glb", 0, "no armature"),
        ("--out a.glb", 2, "--armature with one of: Armature, Armature.001"),
        ("--out a.glb --armature Armature", 2, "'Armature' cannot keep goal: no pair of human legs"),
    ],
)
def test_bad_input_is_refused_with_its_cause(scene, tmp_path, monkeypatch, capsys, words, armatures, cause):
    monkeypatch.chdir(tmp_path)
    for _ in range(armatures):
        bpy.ops.object.armature_add()
        bpy.context.object.data.bones[0].name = "head"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hero.blend"))
    (tmp_path / "notes.json").write_text("{}")
    assert run(["clips", "hero.blend", *words.split()]) == 1
    assert cause in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hero.blend", "notes.json"]
    assert len(bpy.data.scenes) == 1
