"""A keeper in a Blender scene, facing -Y from the origin."""

import bpy
import numpy as np
from ava_perception import api
from ava_perception.basics.progress import finish
from ava_perception.blender.football.editing import add_shot
from ava_perception.blender.football.outcomes import shot_results
from ava_perception.blender.stock.mannequin import add_mannequin


def keeper_in(scene, fps=24, seconds=1.75, preset="goalkeeper", **settings):
    scene.render.fps, scene.frame_end = fps, 1 + round(seconds * fps)
    keeper = add_mannequin(scene, "Keeper")
    api.make_agent(keeper, preset)
    for name, value in settings.items():
        setattr(keeper.ava, name, value)
    return keeper


def spectator_in(scene, seconds):
    """With a goal. It only looks, so a scene that is about the ball plays in half the time."""
    api.add_goal((0, 0.35, 0))
    spectator = keeper_in(scene, seconds=seconds, preset="observer", liveliness=0)
    spectator.location.x = 20
    return spectator


def shoot(scene, across=0.2, up=1.3, speed=18.0, time=0.5, **more):
    frame = 1 + round(time * scene.render.fps)
    return add_shot(scene, (0, -11, 0.11), (across, 0.35, up), speed, frame, **more)


def results(scene):
    return finish(shot_results(scene))


def hips_at(scene, keeper, frame):
    track(scene, keeper, [frame])
    return np.array(keeper.matrix_world @ keeper.pose.bones["hips"].head)


def track(scene, obj, frames):
    """(n, 4, 4) The evaluated world matrix at each frame."""
    matrices = []
    for frame in frames:
        scene.frame_set(int(frame), subframe=frame % 1)
        assert api.last_error(scene) is None
        matrices.append(np.array(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world))
    return np.array(matrices)
