"""A camera is found from marks on footage, and overlays are rendered over that footage."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.football.stock.ground import add_pitch
from ava_perception.blender.stock.stage import add_camera, add_daylight
from ava_perception.blender.video.renderer import render_to
from ava_perception.football.landmarks import LANDMARKS
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from support.explained import quick_to_render
from support.overlay_scenes import pixels
from support.penalty_scene import keeper_in, track
from support.scenes import inventory

HD = (1920, 1080)
ON_THE_GROUND = [
    f"{side} {name}" for name in ("post, foot", "goal area, corner", "end of the arc") for side in ("Left", "Right")
]
WITH_THE_FRAME = ["Left post, top", "Right post, top", *ON_THE_GROUND[2:]]
BALLS = [(-3.3, 0, 2.2), (3.3, 0, 2.2), (0, 0, 1.2), (3.3, 0, 0.11)]


def filming(scene, place, target=(0, -6, 0), lens=50.0, size=HD):
    camera = add_camera(scene, place, target, lens)
    scene.render.resolution_x, scene.render.resolution_y = size
    bpy.context.view_layer.update()
    return camera


def seen(scene, camera, points):
    size = scene.render.resolution_x, scene.render.resolution_y
    places = np.array([world_to_camera_view(scene, camera, Vector(point))[:2] for point in points])
    return ((0, 1) + places * (1, -1)) * size


def marks_of(scene, camera, names):
    points = [LANDMARKS[name] for name in names]
    return list(zip(points, seen(scene, camera, points), strict=True))


@pytest.mark.parametrize("names", [ON_THE_GROUND, WITH_THE_FRAME], ids=["ground", "frame"])
@pytest.mark.parametrize(
    ("place", "lens"),
    [((-55, -45, 20), 85), ((48, -20, 14), 60), ((3, -45, 9), 45), ((6, 22, 11), 32), ((-14, -32, 2.5), 30)],
    ids=["gantry", "side", "behind the play", "behind the goal", "touchline"],
)
def test_six_marks_with_a_pixel_of_noise_put_a_ball_at_the_goal_within_five(scene, place, lens, names):
    true, noise = filming(scene, place, lens=lens), np.random.default_rng(1)
    marks, wanted = marks_of(scene, true, names), seen(scene, true, BALLS)
    for _ in range(3):
        found = api.match_camera([(point, pixel + noise.normal(size=2)) for point, pixel in marks], HD)
        assert scene.camera == found
        assert np.linalg.norm(seen(scene, found, BALLS) - wanted, axis=1).max() < 5


def test_four_marks_will_do_in_an_upright_picture_from_a_rolled_camera(scene):
    true = filming(scene, (9, -38, 8), lens=24, size=(1080, 1920))
    true.rotation_euler.rotate_axis("Z", 0.3)
    bpy.context.view_layer.update()
    found = api.match_camera(marks_of(scene, true, ON_THE_GROUND[2:]), (1080, 1920))
    assert (found.location - true.location).length < 0.01
    assert found.data.lens == pytest.approx(24, abs=0.01)


def moved(marks, row, pixel):
    return [(point, pixel if place == row else own) for place, (point, own) in enumerate(marks)]


@pytest.mark.parametrize("names", [ON_THE_GROUND, WITH_THE_FRAME], ids=["ground", "frame"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda marks: marks[:3], "at least 4"),
        (lambda marks: [((x, 0, 0), pixel) for x, (_, pixel) in enumerate(marks)], "in a line"),
        (lambda marks: [*marks[:3], marks[1]], "Mark 4 repeats the point of Mark 2"),
        (lambda marks: moved(marks, 2, marks[0][1]), "repeats the pixel"),
        (lambda marks: [((-x, y, z), pixel) for (x, y, z), pixel in marks], "mirrored"),
        (lambda marks: [(point, (x, HD[1] - y)) for point, (x, y) in marks], "mirrored"),
        (lambda marks: moved(marks, 1, (np.nan, 4)), "Mark 2 .* not finite"),
        (lambda marks: moved(marks, 1, (1925, 4)), "Mark 2 .* outside the picture"),
        (lambda marks: moved(marks, 3, marks[3][1] + (60, -70)), "inconsistent.* all but Mark 4"),
        (lambda marks: moved(marks, 1, "12"), "A mark is a point and its pixel"),
    ],
)
def test_marks_that_settle_no_camera_are_refused_with_the_cause(scene, spoil, cause, names):
    true = filming(scene, (-30, -45, 16))
    before = inventory()
    with pytest.raises(api.AvaError, match=cause):
        api.match_camera(spoil(marks_of(scene, true, names)), HD)
    assert (inventory(), scene.camera) == (before, true)


def test_a_view_straight_down_needs_its_lens(scene):
    true, noise = filming(scene, (0, -8, 60), (0, -8, 0), 35), np.random.default_rng(2)
    for _ in range(4):
        marks = [(point, pixel + noise.normal(size=2)) for point, pixel in marks_of(scene, true, ON_THE_GROUND)]
        with pytest.raises(api.AvaError, match="focal length"):
            api.match_camera(marks, HD)
    assert api.match_camera(marks, HD, lens=35).location.z == pytest.approx(60, abs=0.5)


def film_footage(scene, folder):
    """Three frames of an empty pitch, each under another sky. Returns the marks."""
    quick_to_render(scene)
    add_daylight(scene)
    scene.display.shading.show_shadows = False
    add_pitch(scene)
    camera = filming(scene, (5, -15, 4), (0, -3, 0.5), 22, (320, 180))
    for frame in (1, 2, 3):
        scene.world.color = (0.3 * frame - 0.3, 0.2, 0.6)
        render_to(scene, folder / f"footage_{frame}.png")
    names = [*WITH_THE_FRAME[:2], *ON_THE_GROUND[:2], "Left goal area, corner"]
    marks = dict(zip(names, seen(scene, camera, [LANDMARKS[name] for name in names]), strict=True))
    bpy.data.objects.remove(camera)
    return marks


@pytest.mark.parametrize("is_baked", [False, True], ids=["live", "baked"])
def test_overlays_are_rendered_over_footage_with_players_shown_ghosted_or_hidden(scene, tmp_path, is_baked):
    marks = film_footage(scene, tmp_path)
    api.add_goal()
    keeper_in(scene, seconds=1.0).location.y = -0.4
    ball = api.add_shot((0, -11, 0.11), (2.5, 0, 1.8), speed=22, frame=6).ava_shot.ball
    if is_baked:
        api.bake()
    bpy.ops.ava.open_footage(filepath=str(tmp_path / "footage_1.png"))
    for name, pixel in marks.items():
        bpy.ops.ava.mark_landmark(landmark=name, pixel=(5, 5))
        bpy.ops.ava.mark_landmark(landmark=name, pixel=pixel)
    assert bpy.ops.ava.match_camera() == {"FINISHED"}
    assert scene.camera.location[:] == pytest.approx((5, -15, 4), abs=0.01)
    x, y = seen(scene, scene.camera, track(scene, ball, [13])[:, :3, 3])[0].astype(int)
    clip, before, pictures = scene.active_clip, inventory(), {}
    with pytest.raises(api.AvaError, match="covers frames 1 to 3"):
        api.render_video(tmp_path / "out.png", footage=clip)
    clip.frame_start = 11
    for players in ("hidden", "ghosted", "shown"):
        api.render_video(tmp_path / "out.png", footage=clip, players=players, frames=(12, 13))
        pictures[players] = pixels(tmp_path / "out_0013.png")[..., :3].astype(float)
    assert inventory() == before
    assert np.abs(pixels(tmp_path / "out_0012.png")[0] - pixels(tmp_path / "footage_2.png")[0])[:, :3].max() <= 1
    footage = pixels(tmp_path / "footage_3.png")[..., :3]
    change = {players: np.abs(picture - footage).max(axis=-1) for players, picture in pictures.items()}
    assert 0 < (change["hidden"] > 1).mean() < 0.1
    only_players = (change["hidden"] <= 1) & (change["shown"] > 40)
    assert np.median(change["ghosted"][only_players] / change["shown"][only_players]) == pytest.approx(0.45, abs=0.05)
    assert (np.abs(pictures["shown"] - pictures["hidden"])[y - 1 : y + 2, x - 1 : x + 2] > 40).any()


def test_a_tracked_camera_works_as_any_other(scene, tmp_path):
    """Blender's solver moves a camera by a constraint."""
    film_footage(scene, tmp_path)
    keeper_in(scene, seconds=0.3)
    true, pictures = filming(scene, (3, -7, 2), (0, 0, 1), 30, (320, 180)), []
    follower = filming(scene, (0, 0, 50), lens=30, size=(320, 180))
    follower.constraints.new("COPY_TRANSFORMS").target = true
    for scene.camera in (true, follower):
        api.render_video(tmp_path / "out.png", footage=tmp_path / "footage_1.png", frames=(2, 2))
        pictures.append(pixels(tmp_path / "out_0002.png"))
    assert np.array_equal(*pictures)
    assert not np.array_equal(pictures[0][..., :3], pixels(tmp_path / "footage_2.png")[..., :3])
    assert not bpy.data.movieclips
    for footage, size, cause in (("footage_1.png", (200, 200), "footage's shape"), ("none.mp4", None, "Cannot read")):
        with pytest.raises(api.AvaError, match=cause):
            api.render_video(tmp_path / "out.png", footage=tmp_path / footage, frames=(2, 2), size=size)
