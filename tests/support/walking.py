"""People who walk routes, measured on the evaluated bones. Characters face -Y."""

from itertools import groupby

import bpy
import numpy as np
from ava_perception import api
from ava_perception.blender.session import states

from .generated_rigs import humanoid
from .scenes import add_box

FPS = 24
# Walkers are measured on every so many frames.
STEP = 3


def street(seconds):
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.frame_end = seconds * FPS
    add_box(scene, (0, 0, -0.05), (200, 200, 0.1), "Floor")
    return scene


def person(name, x=0.0, y=0.0, preset="observer"):
    rig = humanoid(name=name).obj
    rig.location = x, y, 0
    if preset:
        api.make_agent(rig, preset)
    return rig


def empty(name, place):
    obj = bpy.data.objects.new(name, None)
    obj.location = place
    bpy.context.scene.collection.objects.link(obj)
    return obj


def curve(points, kind="POLY", is_cyclic=False, location=(0, 0, 0)):
    data = bpy.data.curves.new("Curve", "CURVE")
    data.dimensions, spline = "3D", data.splines.new(kind)
    spline.use_cyclic_u = is_cyclic
    listed = spline.bezier_points if kind == "BEZIER" else spline.points
    listed.add(len(points) - 1)
    for point, place in zip(listed, points, strict=True):
        if kind == "BEZIER":
            point.co, point.handle_left_type, point.handle_right_type = place, "AUTO", "AUTO"
        else:
            point.co = (*place, 1)
    obj = bpy.data.objects.new("Curve", data)
    obj.location = location
    bpy.context.scene.collection.objects.link(obj)
    return obj


class Walked:
    """Where each armature's hips went, which way they faced, and what each agent was doing."""

    def __init__(self, scene):
        rigs = [obj for obj in scene.objects if obj.pose and "thigh_l" in obj.pose.bones]
        self.events = [(one.agent.name, one.kind, one.frame) for one in api.events(scene)]
        frames, session = range(1, scene.frame_end + 1, STEP), states.peek(scene)
        self.times, thighs = (np.array(frames) - 1) / FPS, []
        for frame in frames:
            scene.frame_set(frame)
            shown = [rig.evaluated_get(bpy.context.evaluated_depsgraph_get()) for rig in rigs]
            thighs.append([[one.matrix_world @ one.pose.bones[f"thigh_{side}"].head for side in "lr"] for one in shown])
        assert api.last_error() is None
        self.last_place = {obj.name: np.array(obj.matrix_world.translation.xy) for obj in scene.objects}  # At the end.
        left, right = np.array(thighs)[..., :2].transpose(2, 1, 0, 3)
        ahead = (left - right)[..., ::-1] * (1, -1)
        names = [rig.name for rig in rigs]
        self.hips = dict(zip(names, (left + right) / 2, strict=True))
        self.ahead = dict(zip(names, ahead / np.linalg.norm(ahead, axis=-1, keepdims=True), strict=True))
        self.doing = {
            agent.name: np.array(
                [session.take.activities[row][session.take.records[one - 1].activity[row]] for one in frames]
            )
            for row, agent in enumerate(session.agents)
        }

    def at(self, seconds):
        return round(seconds * FPS / STEP)

    def gap(self, name, place):
        return np.linalg.norm(self.hips[name] - np.asarray(place)[..., :2], axis=-1)

    def speed(self, name):
        return np.linalg.norm(np.diff(self.hips[name], axis=0), axis=-1) * FPS / STEP

    def visits(self, name, places, within):
        """Which of the places it came near, in order."""
        gaps = np.array([self.gap(name, place) for place in places])
        return _runs(gaps.argmin(axis=0)[gaps.min(axis=0) < within])

    def story(self, name):
        return _runs(self.doing[name])

    def frames_of(self, name, kind):
        return [frame for agent, its_kind, frame in self.events if (agent, its_kind) == (name, kind)]


def _runs(values):
    return [one for one, _ in groupby(values.tolist())]
