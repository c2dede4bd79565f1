"""`ava.import_tracks`, in real Blender."""

import math

import bpy
import pytest
from ava_perception import api
from ava_perception.blender.data.members import stimuli_in

TWO = "track,t,x,y,z\nlong,100,0,0,1\nlong,120,20,0,1\nshort,101,0,5,0\nshort,102,0,5,2\n"


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "throws.csv"
        path.write_text(content)
        return bpy.ops.ava.import_tracks(filepath=str(path), **options)

    return load


def evaluated(scene, name, frame):
    scene.frame_set(frame)
    return scene.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())


def census():
    return [len(getattr(bpy.data, kind)) for kind in ("objects", "meshes", "actions", "collections")]


@pytest.mark.parametrize(("fps", "unit"), [(24, 1.0), (60, 0.01)])
def test_tracks_play_in_the_scenes_time_and_units(scene, load, fps, unit):
    scene.render.fps, scene.unit_settings.scale_length, scene.frame_start = fps, unit, 10
    assert load(TWO, radius=0.1) == {"FINISHED"}
    assert [obj.name for obj in stimuli_in(scene)] == ["long", "short"]
    assert scene.frame_end == 10 + 20 * fps
    ball = evaluated(scene, "short", 10 + fps * 3 // 2)
    assert tuple(ball.matrix_world.translation * unit) == pytest.approx((0, 5, 1), abs=1e-4)
    assert ball.dimensions.z * unit == pytest.approx(0.2, abs=1e-4)


def test_a_ball_is_there_only_while_it_was_recorded(scene, load):
    load(TWO)
    for frame, there in ((1, False), (25, True), (49, True), (50, False)):
        scene.frame_set(frame)
        ball = scene.objects["short"]
        assert (ball.ava_stimulus.visible, not ball.hide_render, ball.visible_get()) == (there,) * 3
        assert scene.objects["long"].visible_get()


def test_samples_much_closer_than_a_frame_keep_their_times(scene, load):
    load("t,x,y,z\n" + "".join(f"{step / 10_000},{step / 1000},0,0\n" for step in range(10_001)))
    assert evaluated(scene, "1", 13).matrix_world.translation.x == pytest.approx(5, abs=1e-3)


def test_the_dialog_settles_what_the_file_does_not(scene, load):
    table = "n,East,Up\n0,0,0\n5,1000,2000\n"
    load(table, up="y", unit=0.001, fps=10, columns="frame=n,x=East,y=Up")
    assert tuple(evaluated(scene, "1", 13).matrix_world.translation) == pytest.approx((1, 0, 2))


def test_it_can_be_undone(scene, load):
    bpy.ops.ed.undo_push()
    load(TWO)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert census() == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TWO + "short,101,0,0,0\n", "line 6: time runs backwards"),
        (TWO + "short,1e7,0,0,0\n", "Give t in seconds"),
        ("track,t,x,y,z\n" + "".join(f"{name},0,0,0,0\n" for name in range(1001)), "1,001 stimuli"),
    ],
    ids=["backwards", "too long", "too many"],
)
def test_bad_input_changes_nothing(scene, load, content, message):
    with pytest.raises(RuntimeError, match=message):
        load(content)
    assert (census(), scene.frame_end) == ([0, 0, 0, 0], 250)


def test_an_agent_watches_an_imported_track(scene, load):
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.rotation_euler.x = math.pi / 2
    scene.collection.objects.link(camera)
    scene.frame_end = 1
    load("t,x,y,z\n0,0,3,0\n1,3,3,0\n2,3,3,0\n")
    api.make_agent([camera])
    api.bake()
    forward = -evaluated(scene, "Camera", scene.frame_end).matrix_world.col[2].xyz
    assert math.degrees(forward.angle((1, 1, 0))) < 15


@pytest.mark.parametrize("radius", [0, -0.1, math.nan, math.inf, "1", True, None])
def test_a_radius_that_is_no_size_is_refused(scene, tmp_path, radius):
    (path := tmp_path / "throws.csv").write_text(TWO)
    before = census()
    with pytest.raises(api.AvaError, match=r"'radius'.*above 0"):
        api.import_tracks(path, radius=radius)
    assert census() == before
