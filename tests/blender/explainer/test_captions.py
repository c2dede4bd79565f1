"""Each figure in a caption is held against the evaluated scene, the events and the exported take."""

import csv
import re

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.sequencer import frames_of
from ava_perception.blender.session.states import session_of
from ava_perception.presentation.overlays.belief_layers import paths_ahead
from support.explained import KICK, SPEED, bell_beside_a_guard, edited, evaluated, filmed_at, shot_at_a_keeper, texts_in
from support.overlay_scenes import reopened
from support.penalty_scene import track
from support.scenes import add_ball, happenings, key, still_ball, watcher

FPS, LAG, TICK = 24, 0.08, 1 / 120
KICK_FRAME = 1 + KICK * FPS


def caption(edit, pattern):
    """Its strip, and its figures."""
    texts = texts_in(edit)
    found = [
        (strip, match) for strip in texts if (match := re.fullmatch(pattern.replace("#", r"([\d.]+)"), strip.text))
    ]
    assert len(found) == 1, [strip.text for strip in texts]
    return found[0][0], *map(float, found[0][1].groups())


def ball_path(scene, shot, seconds=0.9):
    times = np.arange(0, seconds, TICK)
    return times, track(scene, shot.ava_shot.ball, KICK_FRAME + times * FPS)[:, :3, 3]


def test_the_figures_of_a_save(scene):
    _, shot = shot_at_a_keeper(scene, across=0.9)
    (result,), edit = api.shot_results(), edited(scene)
    assert result.outcome in ("catch", "parry")
    _, away, pace = caption(edit, "A shot from # m away, at # km/h")
    assert away == pytest.approx(shot.location.xy.length, abs=0.5)
    assert pace == pytest.approx(3.6 * SPEED, abs=1.5)
    _, seen = caption(edit, "Sees the ball move, # s after the kick")
    assert seen == pytest.approx(LAG, abs=0.005)
    touch, met = caption(edit, f"Gets the {result.part} to it, # s after the kick")
    assert met == pytest.approx((result.contact_frame - KICK_FRAME) / FPS, abs=0.005)
    assert caption(edit, "(?:Saved|Caught): # s from sight to touch was time enough")[1] == pytest.approx(
        met - seen, abs=0.011
    )
    # The freeze under that caption shows the touch.
    assert filmed_at(edit, frames_of(touch).start).frame_current_final == pytest.approx(result.contact_frame, abs=0.34)
    assert caption(edit, "Touch\n\\+# s")[1] == met
    assert caption(edit, "Keeper sees # s late, and sharply only in the middle")[1] == seen


def test_a_ball_that_only_hits_the_keeper_is_not_put_down_to_his_eyes(scene):
    _, shot = shot_at_a_keeper(scene, across=0.0, up=1.1)
    shot.location.y, shot.ava_shot.speed, shot.ava_shot.kind = -7.0, 30.0, "open"
    (result,), edit = api.shot_results(), edited(scene)
    assert result.contact_frame - KICK_FRAME < 0.3 * FPS
    assert caption(edit, f"(?:Saved|Caught): .* struck the {result.part}, before any move to meet it")


def test_the_figures_of_a_goal_past_a_barrier(scene):
    _, shot = shot_at_a_keeper(scene, across=3.0, up=1.9, wall=True)
    times, path = ball_path(scene, shot)
    edit, take = edited(scene), session_of(scene).take
    assert api.shot_results()[0].outcome == "goal"

    def is_hidden(time, ball):
        """All of it, from the eye."""
        eye, barrier = take.record_at(KICK + time).eye[0], bpy.data.objects["Barrier"]
        across, _, up = eye + (ball - eye) * (share := (barrier.location.y - eye[1]) / (ball[1] - eye[1]))
        return 0 < share < 1 and max(abs(across) - 0.5, up - 1.1) < -0.11 * share

    _, hidden = caption(edit, "Hidden by Barrier for # s")
    assert hidden == pytest.approx(sum(map(is_hidden, times, path)) * TICK, abs=0.025)
    assert caption(edit, "Sees the ball at last, # s after the kick")[1] == pytest.approx(hidden + LAG, abs=0.011)

    committed = np.ceil(happenings(scene, "committed")[0].frame)
    expected = paths_ahead(take.record_at((committed - 1) / FPS), np.array([0]), (committed - 1) / FPS)[0][0, -1]
    way = (path[60] - path[0]) * (1, 1, 0) / np.linalg.norm((path[60] - path[0])[:2])
    error = expected - [np.interp(expected @ way, path[:68] @ way, along) for along in path[:68].T]
    strip, stated = caption(edit, "Commits: expects it # c?m .*")
    leftward = error @ np.cross(way, (0, 0, 1))
    size, word = max((error[2], "higher"), (-error[2], "lower"), (leftward, "left"), (-leftward, "right"))
    assert strip.text.endswith(word)
    assert stated / (100 if " cm " in strip.text else 1) == pytest.approx(size, abs=0.06)

    strip, gap = caption(edit, "(?:Short|Beaten) by # c?m")
    stage = filmed_at(edit, frames_of(strip).start)
    skin = evaluated(stage, scene.objects["Keeper Skin"])
    ball = skin.matrix_world.inverted() @ evaluated(stage, shot.ava_shot.ball).matrix_world.translation
    # It is measured to capsules, and frozen on the nearest picture.
    nearest = (skin.closest_point_on_mesh(ball)[1] - ball).length - 0.11
    assert gap / (100 if strip.text.endswith("cm") else 1) == pytest.approx(nearest, abs=0.1)


def test_the_figures_of_a_throw_that_gathers_speed(scene):
    catcher = watcher(scene, frames=60, name="Catcher")
    api.make_agent(catcher, "catcher")
    launch, velocity, wind_up = np.array([0.2, -5.0, 1.3]), np.array([0.0, 5.0, 4.9]), 4 / FPS
    times = {frame: min((frame - 20) / FPS, 1.2) for frame in range(16, 61)}
    places = {
        frame: launch + velocity * time + (velocity / wind_up if time < 0 else np.array([0, 0, -9.81])) * time**2 / 2
        for frame, time in times.items()
    }
    ball = add_ball(scene, places[16], "Ball")
    key(ball, places)
    api.add_stimulus(ball)
    edit = edited(scene)
    _, away, pace = caption(edit, "Ball sets off # m away, at # km/h")
    assert away == pytest.approx(5.3, abs=0.2)
    assert pace == pytest.approx(3.6 * np.linalg.norm(velocity), abs=1.5)
    assert caption(edit, "(?:Reached|Missed): .*")


def test_the_figures_of_a_guess(scene):
    keeper, shot = shot_at_a_keeper(scene, across=2.8)
    keeper.ava.keeper, shot.ava_shot.guess = "human", "right"
    edit = edited(scene)
    strip, early = caption(edit, "Guesses a side, # s before the kick: the (?:right|wrong) one")
    assert early == pytest.approx((KICK_FRAME - happenings(scene, "committed")[0].frame) / FPS, abs=0.005)
    scene.frame_set(int(KICK_FRAME + 12))
    went = (keeper.matrix_world @ evaluated(scene, keeper).pose.bones["hips"].head).x
    assert strip.text.endswith("right one" if went > 0 else "wrong one")


def test_the_figures_of_a_sound(scene, tmp_path):
    bell_beside_a_guard(scene)
    edit = edited(scene)
    api.export_take(tmp_path / "take.csv")
    with (tmp_path / "take.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    heard, eye = happenings(scene, "heard")[0].frame, session_of(scene).take.record_at(0.8).eye[0]

    def aside(row):
        gaze, bell = (np.array([float(row[f"{name}_{axis}"]) for axis in "xyz"]) - eye for name in ("gaze", "true"))
        return np.degrees(np.arccos(gaze @ bell / np.linalg.norm(gaze) / np.linalg.norm(bell)))

    assert caption(edit, "Guard hears Bell, #° from its line of sight")[1] == pytest.approx(
        aside(rows[round(heard) - 1]), abs=2
    )
    found = next(float(row["frame"]) for row in rows if aside(row) < 8)
    assert caption(edit, "# s later its eyes are on Bell")[1] == pytest.approx((found - heard) / FPS, abs=1.1 / FPS)
    known = happenings(scene, "identified")[0].frame
    assert caption(edit, "Identifies Bell after # s")[1] == pytest.approx((known - heard) / FPS, abs=0.05)


def test_a_reopened_bake_is_told_as_it_was_baked(scene, tmp_path):
    keeper, shot = shot_at_a_keeper(scene, across=0.9)
    told = [strip.text for strip in texts_in(edited(scene))]
    bpy.ops.ava.remove_explainer()
    api.bake()
    shot.ava_shot.speed, keeper.ava.alertness = 27, 0.1
    assert [strip.text for strip in texts_in(edited(reopened(tmp_path / "baked.blend")))] == told


@pytest.mark.parametrize("name", ["守衛", "حارس", "=1+1 {0} %s \\n <b>"])
def test_a_name_stays_text(scene, name):
    bell_beside_a_guard(scene, guard=name)
    assert any(strip.text.startswith(f"{name} hears Bell") for strip in texts_in(edited(scene)))


def test_a_scene_in_which_nothing_happens_is_refused(scene, tmp_path):
    with pytest.raises(api.AvaError, match="no agent"):
        api.render_explainer(tmp_path / "out.mp4")
    watcher(scene, frames=48)
    api.add_stimulus(still_ball(scene))
    with pytest.raises(api.AvaError, match=r"Nothing happens.*Animate a stimulus"):
        api.render_explainer(tmp_path / "out.mp4")
    assert list(tmp_path.iterdir()) == []
    assert len(bpy.data.scenes) == 1
