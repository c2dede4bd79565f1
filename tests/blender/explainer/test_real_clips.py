"""The clip of a real shot names people as its data does, owns up to being a simulation, and follows the play."""

import json
import re
from dataclasses import replace
from itertools import product

import bpy
import numpy as np
from ava_perception import api
from ava_perception.basics.progress import finish
from ava_perception.blender.data.sequencer import frames_of
from ava_perception.blender.explainer.edit import planned
from ava_perception.blender.explainer.stages import Stages
from ava_perception.blender.explainer.story import story_of
from ava_perception.blender.football.properties import played_shots
from ava_perception.blender.football.records import record_of
from ava_perception.football.shot_record import BALL_PLACES, OUTCOMES, PLAYER_PLACES, ShotRecord
from ava_perception.presentation.explainer.attempts import find_attempts
from ava_perception.presentation.explainer.marks import marks_after
from ava_perception.presentation.explainer.page import ems_in
from ava_perception.presentation.explainer.plan import Stage
from ava_perception.presentation.football.plays import plays_in
from ava_perception.presentation.overlays.styles import Ink
from support.explained import edited, evaluated, filmed_at, texts_in, words_in
from support.real_shots import MANNERS

SHOOTER, KEEPER = "Zoë {0} %s <b>O'Neill", "Ana Łęcka"
THINGS = re.compile(r"\b(it|its|he|his|she|her)\b|\.\d{3}\b", re.IGNORECASE)


def events():
    """A ground pass, and a shot that goes wide."""
    named = lambda name: {"name": name}  # noqa: E731
    frame = [{"location": [118, 39], "player": {"id": 1, "name": KEEPER}, "position": named("Goalkeeper")}]
    frame[0]["teammate"] = False
    played = {"id": "p", "type": named("Pass"), "team": named("Harbour"), "location": [104, 24], "duration": 0.9}
    played["pass"] = {"end_location": [107, 36], "height": named("Ground Pass")}
    shot = {"id": "s", "type": named("Shot"), "team": named("Harbour"), "location": [107, 36], "duration": 0.6}
    shot |= {"minute": 62, "player": {"id": 9, "name": SHOOTER}}
    shot["shot"] = {
        "key_pass_id": "p",
        "end_location": [120, 35.6, 1],
        "outcome": named("Off T"),
        "freeze_frame": frame,
    }
    return [{"type": named("Pressure"), "team": named("Hill Rovers")}, played, shot]


def in_picture(stage, points):
    """(n, 2) From 0 to 1, through the camera as it is evaluated."""
    camera, size = evaluated(stage, stage.camera), (stage.render.resolution_x, stage.render.resolution_y)
    matrix = (
        camera.calc_matrix_camera(stage.view_layers[0].depsgraph, x=size[0], y=size[1]) @ camera.matrix_world.inverted()
    )
    clipped = np.column_stack([points, np.ones(len(points))]) @ np.array(matrix).T
    assert (clipped[:, 3] > 0).all()
    return (clipped[:, :2] / clipped[:, 3:] + 1) / 2


def check_pictures(scene, story, keeper, ball, size, every):
    """Ball, keeper and forecast are in each picture, above any caption, and no name covers what it names."""
    stages, edit = Stages.of(story, size), edited(scene, size=size)
    (chapter,), forecasts = planned(stages, None), 0
    episode, half = chapter.episode, stages.page.half
    for clip in chapter.on(Stage.ACTION) + chapter.on(Stage.REPLAY):
        for picture in range(0, len(clip.steps), every):
            stage = filmed_at(edit, frame := clip.start + picture + 1)
            rig, time = evaluated(stage, keeper), chapter.time_of(clip, picture)
            body = [rig.matrix_world @ bone.head for bone in rig.pose.bones]
            shapes = stages.drawn(episode, time, marks_after(episode, clip.reached))
            forecast = shapes.origin[shapes.ink == Ink.PATH]
            forecasts += len(forecast)
            seen = in_picture(stage, np.vstack([evaluated(stage, ball).matrix_world.translation, body, forecast]))
            band = (clip.stage == Stage.REPLAY) * (stages.page.free[0, 1] / half[1] + 1) / 2
            assert (seen > (0, band - 0.01)).all(), (frame, seen.min(axis=0))
            assert (seen < 1).all(), (frame, seen.max(axis=0))
            subjects = {episode.agent_name: body} if clip.is_frozen else {}
            for mark in clip.names:
                drawn = stages.drawn(episode, time, [mark])
                subjects[mark.name] = np.vstack([drawn.origin + drawn.first_axis * share for share in (0, 0.3, 0.6, 1)])
            for label in (
                one for one in texts_in(edit) if frame in frames_of(one) and one.text in subjects and one.use_box
            ):
                reach = np.array([ems_in(label.text), 1.4]) * label.font_size / 2 / size
                points = np.array(subjects[label.text])
                ahead = (points - stage.camera.location) @ np.array(evaluated(stage, stage.camera).matrix_world)[
                    :3, 2
                ] < 0
                assert not (abs(in_picture(stage, points[ahead]) - label.location) < reach).all(axis=1).any(), (
                    label.text
                )
    return edit, forecasts


def check_every_record(take):
    """The one take is told as each kind of shot, with each outcome. It is true only of those that miss."""
    *before, text = take.game[".records"]
    for (kind, technique, part), outcome in product(MANNERS, OUTCOMES):
        record = replace(ShotRecord.from_text(text), kind=kind, technique=technique, body_part=part, outcome=outcome)
        told = replace(take, game=take.game | {".records": np.array([*before, record.to_text()])})
        (episode,) = find_attempts(told, plays_in(told), lambda *_: None)
        captions, is_true = [moment.caption for moment in episode.moments], outcome in ("Off T", "Wayward")
        assert not THINGS.search(" ".join(captions))
        for verb, is_so in (
            ("heads", (technique, part) == ("Normal", "Head")),
            ("dives to head", technique == "Diving Header"),
            ("hits a half volley", technique == "Half Volley"),
            ("tries an overhead kick", technique == "Overhead Kick"),
            ("lobs", technique == "Lob"),
            ("backheels", technique == "Backheel"),
            ("takes the free kick", kind == "Free Kick"),
            ("takes the corner", kind == "Corner"),
            ("volleys", technique == "Volley"),
            ("takes the penalty", kind == "Penalty"),
        ):
            assert any(one.startswith(f"{SHOOTER} {verb}") for one in captions) == is_so
        assert captions[-1].startswith("Off target")
        assert ("in this simulation only" not in captions[-1]) == is_true
        assert ("Not the real shot" not in episode.billing.notice) == is_true
        assert ("Recorded" in dict(episode.billing.small_print)) == is_true


def test_the_clip_of_a_real_shot(scene, tmp_path):
    (path := tmp_path / "match.json").write_text(json.dumps(events()))
    scene.frame_end = 1
    ball, keeper = api.import_shot(path).ava_shot.ball, scene.objects[KEEPER]
    api.bake()
    story = finish(story_of(scene, scene.frame_start, scene.frame_end))
    check_every_record(story.episodes[0].take)
    for size in ((180, 320), (320, 180)):
        if bpy.ops.ava.remove_explainer.poll():
            bpy.ops.ava.remove_explainer()
        edit, forecasts = check_pictures(scene, story, keeper, ball, size, every=6)
        assert forecasts
    words = words_in(edit)
    assert f"{SHOOTER}, 63\u2032: Harbour v Hill Rovers" in words
    assert any(one.startswith(f"{KEEPER} sees the ball") for one in words)
    assert not [one for one in words if THINGS.search(one)]
    (notice,) = (one for one in texts_in(edit) if one.text == "Simulation from match data. Data: StatsBomb")
    card = [frames_of(one) for one in texts_in(edit) if one.text in ("Recorded", "Simulated", "StatsBomb")]
    assert frames_of(notice).start == 1
    assert card == [range(frames_of(notice).stop, edit.frame_end + 1)] * 3
    # The clip opens before the pass.
    start = evaluated(filmed_at(edit, 1), ball).matrix_world.translation
    assert start.xy.length > 19
    # The cameras are ours until the user moves one.
    scene.ava_overlays.use_channel = True
    (moved := filmed_at(edit, 1).camera).location.z += 1
    count = len(bpy.data.cameras)
    bpy.ops.ava.edit_explainer()
    assert (filmed_at(edit, 1).camera, len(bpy.data.cameras)) == (moved, count)
    bpy.ops.ava.remove_explainer()
    assert not [one.name for one in (*bpy.data.actions, *bpy.data.cameras) if re.match("AVA .*Camera", one.name)]
    check_what_is_moved_is_not_recorded(scene, keeper)


def check_what_is_moved_is_not_recorded(scene, keeper):
    shot = played_shots(scene)[-1]

    def recorded():
        return {BALL_PLACES, PLAYER_PLACES}.intersection(ShotRecord.from_text(record_of(scene, shot)).recorded)

    assert recorded() == {BALL_PLACES, PLAYER_PLACES}
    keeper.location.x += 1
    assert recorded() == {BALL_PLACES}
    shot.ava_shot.aim.location.x += 1
    assert not recorded()
    assert "moved by hand" in record_of(scene, shot)
