"""Behaviours through the public interface, measured on the evaluated scene. Characters face -Y."""

import re
from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import direction_of, length
from ava_perception.blender.demos import catch, firework
from ava_perception.blender.stock import stage
from ava_perception.blender.stock.mannequin import add_mannequin
from support.prediction import motions
from support.rigs import import_sample
from support.scenes import play

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "guide" / "behaviours.md"
CHEST_HEIGHT, ASIDE = 1.3, 1.1


def at(obj, bone=None):
    obj = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array(obj.matrix_world @ obj.pose.bones[bone].head if bone else obj.matrix_world.translation)


def test_the_manuals_fetch_brings_the_ball_home(scene):
    example = re.search(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    assert len(example.splitlines()) < 30
    scene.frame_end = 10 * scene.render.fps
    agent, ball = add_mannequin(scene), stage.add_sphere(scene, "Ball", 0.06, (1, 1, 1))
    ball.location = (1.0, -2.6, 0.06)
    api.make_agent(agent)
    api.add_stimulus(ball)
    ball.ava_stimulus.take_over, agent.ava.custom_behaviour = True, "fetch"
    with pytest.raises(api.AvaError, match="'fetch', which is not registered"):
        api.bake()
    exec(example, {})
    api.bake()
    path = play(scene, lambda: at(ball))
    assert path[:, 2].max() > 0.8
    assert length(path[-1] - (0, 0, 0.06)) < 0.12
    assert np.ptp(path[-6:], axis=0).max() < 0.01


def test_registering_a_name_again_renews_the_take(scene):
    agent = add_mannequin(scene)
    api.make_agent(agent)
    agent.ava.custom_behaviour = "stroll"
    for x in (-3, 3):
        api.register_behaviour("stroll", lambda agent, x=x: agent.go_to((x, -3, 0)))
        scene.frame_set(36)
        assert at(agent, "hips")[0] * np.sign(x) > 0.2


def test_quaternius_moves_to_get_a_hand_to_recorded_throws_from_over_a_metre_away(scene, samples):
    tracks = [
        one for one in motions.read_tracks(samples / "tracks" / "ball_throws_bounce.csv") if one.name.startswith("a")
    ]
    assert len(tracks) == 6
    scene.render.fps, scene.frame_end = 48, 76
    rig, ball = import_sample(samples, "Quaternius"), stage.add_sphere(scene, "Ball", 0.04, (1, 1, 1))
    api.make_agent(rig, "catcher")
    api.add_stimulus(ball)
    reached = []
    for track in tracks:
        top = track.position[:, 2].argmax()
        falls = track.position[top + (track.position[top:, 2] < CHEST_HEIGHT).argmax()]
        # Each falls at another bearing, from the character's left round to its right.
        bearing = np.radians(np.linspace(90, 270, 6))[len(reached)]
        path = track.position - falls * (1, 1, 0) + (*(ASIDE * direction_of(bearing)), 0)
        for frame in range(1, scene.frame_end + 1):
            ball.location = [np.interp((frame - 1) / 48, track.time - track.time[0], axis) for axis in path.T]
            ball.keyframe_insert("location", frame=frame)

        def measure():
            palms = np.array([(at(rig, f"hand_{side}") + at(rig, f"middle_01_{side}")) / 2 for side in "lr"])
            return length(palms - at(ball)).min(), length(at(rig, "pelvis")[:2])

        gap, moved = play(scene, measure).T
        reached.append(gap.min() < 0.11 and moved.max() > 0.2)
    assert sum(reached) >= 5


def test_the_demo_keeps_up_a_game_with_a_run_and_a_pick_up(scene):
    catch.build(scene)
    api.bake()
    ball, players = scene.objects["Ball"], [scene.objects[name] for name in ("Red", "Blue")]
    balls, *hips = play(scene, lambda: [at(ball), *(at(player, "hips") for player in players)]).swapaxes(0, 1)
    touches = [(round(event.frame) - 1, event.agent) for event in api.events() if event.kind == "contact"]
    heights = balls[[frame for frame, _ in touches], 2]
    assert (heights > 0.6).sum() >= 4, "catches"
    assert (heights[1:] < 0.2).any(), "a drop that is picked up"
    speed = length(np.diff(np.array(hips)[..., :2], axis=1)) * scene.render.fps
    assert any(
        speed[players.index(who), frame - 12 : frame].max() > 2 for frame, who in touches[1:] if balls[frame, 2] > 0.6
    )
    assert not [event for event in api.events() if event.kind == "cannot"]


def test_the_crowd_stands_at_ease_and_turns_round_for_the_firework(scene, monkeypatch):
    monkeypatch.setattr(firework, "ROWS", 1)
    firework.build(scene)
    people, burst = [obj for obj in scene.objects if obj.ava.is_agent], scene.objects["Firework"]

    def facing_it():
        lefts = np.array([at(one, "thigh.L") - at(one, "thigh.R") for one in people])[:, :2]
        ways = np.array([at(burst) - at(one) for one in people])[:, :2]
        return (lefts[:, 1] * ways[:, 0] - lefts[:, 0] * ways[:, 1]) / length(lefts) / length(ways)

    scene.frame_set(1)
    arms = np.array([at(one, "hand.L") - at(one, "upper_arm.L") for one in people])
    assert (arms[:, 2] / length(arms)).max() < -0.9
    scene.frame_set(firework.BANG_FRAME - 1)
    assert facing_it().mean() < 0
    scene.frame_set(firework.LAST_FRAME - 24)
    assert (facing_it() > 0.5).mean() > 0.8


def test_a_body_that_stoops_too_little_at_first_goes_lower(scene, samples):
    agent, ball = import_sample(samples, "Rocketbox"), stage.add_sphere(scene, "Ball", 0.08, (1, 1, 1))
    ball.location, scene.frame_end = (1.2, -2.2, 0.08), 5 * scene.render.fps

    def lift(agent):
        if (seen := agent.belief("Ball")) is not None and not (agent.busy or agent.holding):
            agent.pick_up(seen, run=True)

    api.register_behaviour("lift", lift)
    api.make_agent(agent)
    api.add_stimulus(ball)
    ball.ava_stimulus.take_over, agent.ava.custom_behaviour = True, "lift"
    scene.frame_set(scene.frame_end)
    assert at(ball)[2] > 0.6
    assert not [event for event in api.events() if event.kind == "cannot"]
