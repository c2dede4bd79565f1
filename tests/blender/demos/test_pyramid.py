"""The paper's scene and the paper's preset, in Blender."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.progress import finish
from ava_perception.blender.data.creation import add_object, shader_of
from ava_perception.blender.demos import pyramid
from ava_perception.blender.session.states import session_of
from ava_perception.blender.stock.mannequin import add_mannequin


def colour(stimulus):
    """As Workbench shows it, once the shader is seen to agree."""
    paint = stimulus.active_material.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert shader_of(paint).inputs["Base Color"].default_value[:3] == pytest.approx(paint.diffuse_color[:3])
    return pytest.approx(paint.diffuse_color[:3])


def test_the_walker_turns_a_pyramid_green_and_goes_on_to_the_next(scene):
    pyramid.build(scene)
    scene.frame_end = 9 * scene.render.fps
    walker, first, second = (scene.objects[name] for name in ("Walker", "Pyramid", "Pyramid.001"))
    api.bake(scene)
    shown, hips, toes = [], [], []
    for frame in range(1, scene.frame_end + 1):
        scene.frame_set(frame)
        shown.append(colour(first))
        hips.append(walker.matrix_world @ walker.pose.bones["hips"].head)
        toes.append([walker.matrix_world @ walker.pose.bones[f"toe.{side}"].head for side in "LR"])
    green_from = shown.index(pyramid.GREEN)
    assert 48 < green_from < 150
    assert shown[green_from - 8] == pyramid.BLUE
    assert shown[-1] == pyramid.GREEN
    assert hips[-1].x > hips[green_from].x + 2
    # At every frame, the baked rig has a foot that keeps its place.
    assert np.linalg.norm(np.diff(np.array(toes)[..., :2], axis=0), axis=-1).min(axis=1).max() < 0.02

    session = session_of(scene)
    finish(session.extend(scene.frame_end))
    events = session.take.events
    identified = next(event for event in events if event.kind == "identified")
    assert session.stimuli[identified.stimulus] == first
    assert 0 < green_from + 1 - session.frame_of(identified.time) < 7
    assert "contact" not in {event.kind for event in events}
    records = [session.take.record_at(session.time_of(frame)) for frame in range(1, scene.frame_end)]
    assert session.stimuli[records[-1].focus[0]] == second
    assert np.mean([record.viable for record in records]) > 0.9

    walker.ava.identification_time, scene.frame_end = 0.5, 36
    api.bake(scene)
    scene.frame_set(36)
    assert colour(first) == pyramid.GREEN


def test_the_paper_preset_watches_one_ball_from_where_it_stands(scene):
    agent = add_mannequin(scene)
    ball = add_object(scene, "Ball", None)
    ball.empty_display_size = 0.1
    for frame, x in ((1, -2), (40, 3)):
        ball.location = (x, -4, 1.5)
        ball.keyframe_insert("location", frame=frame)
    scene.frame_end = 52
    api.make_agent([agent], "paper")
    agent.ava.liveliness = 0
    api.add_stimulus([ball])
    api.bake(scene)
    scene.frame_set(52)
    eye = agent.pose.bones["eye.L"]
    assert (agent.ava.predictor, agent.ava.regulation) == ("paper", True)
    assert np.degrees(eye.vector.angle(ball.location - eye.head)) < 5
    assert (agent.pose.bones["hips"].head - agent.data.bones["hips"].head_local).length < 1e-4
