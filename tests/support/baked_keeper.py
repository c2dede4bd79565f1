"""Bakes one shot at a time on a real rig, and measures the evaluated bones and ball."""

import math
from dataclasses import dataclass, replace

import bpy
import numpy as np
from ava_perception import api
from ava_perception.basics.arrays import concatenate, select
from ava_perception.basics.geometry import UP, closest_on_segment, length
from ava_perception.basics.progress import finish
from ava_perception.blender import rig
from ava_perception.blender.football.editing import add_shot
from ava_perception.blender.football.goals import goals_in, measure_goals
from ava_perception.blender.football.results import results_of
from ava_perception.blender.session.states import session_of
from ava_perception.football.trials.run import KICK_TIME, play
from ava_perception.motion.body.skeleton import THIGHS, Joint
from ava_perception.simulation.physics.contact import PART_NAMES, body_capsules
from ava_perception.simulation.physics.flight import FOOTBALL_RADIUS

from support import keeper_measures as measures
from support.keeping import moved, staged

FPS = 30
HIGH = 1.7  # Metres: a ball for which a dive is a high one.


@dataclass
class Measured:
    """Lengths are metres. What did not happen in the shot is NaN."""

    outcome: str
    slide: float
    depth: float  # Of the lowest joint, toe or fingertip under the ground.
    bend: float  # The least of any knee or elbow, in degrees.
    off_parabola: float  # Of the hips in flight, from the best parabola that has the acceleration of gravity.
    gap: float  # Between the ball and the part that stopped it, at the contact.
    sideways: float  # The hips' greatest speed along the goal line, in m/s.
    bone_turn: float  # The most degrees that any bone turns against its parent in a frame.
    arch: float  # The spine's greatest bend, in degrees, while it is in the air in a high dive.
    freeze: int  # See `measures.longest_freeze`.


class BakedKeeper:
    """Makes `keeper` a goalkeeper that stands on its line. Shots are as in `keeping.SAVES`."""

    def __init__(self, scene, keeper):
        self.scene, self.keeper = scene, keeper
        scene.render.fps, scene.frame_start = FPS, 1
        api.make_agent(keeper, "goalkeeper", scene=scene)
        rigs = rig.RigBatch(scene, [keeper])
        with rigs.suspended():
            scene.view_layers[0].update()
            hips = rigs.read(scene.view_layers[0].depsgraph).position[0, THIGHS].mean(axis=0)
        (self.goal,) = goals_in(scene)
        self.goal.location.xy = hips[:2]
        scene.view_layers[0].update()
        self.body, self.shot = rigs.body, add_shot(scene, frame=self.frame_of(KICK_TIME))

    @staticmethod
    def frame_of(time):
        return 1 + round(time * FPS)

    def bake(self, shot, seconds):
        y, z, speed, distance, guess = shot
        settings, place = self.shot.ava_shot, np.array(self.goal.matrix_world)
        self.shot.location = (place @ [0, -distance, FOOTBALL_RADIUS, 1])[:3]
        settings.aim.location, settings.speed = (place @ [y, 0, z, 1])[:3], speed
        settings.kind = "penalty"
        self.keeper.ava.guess, self.scene.frame_end = guess, self.frame_of(seconds)
        self.scene.view_layers[0].update()
        api.bake(self.scene)

    def measure(self, shot, seconds):
        self.bake(shot, seconds)
        scene, session = self.scene, session_of(self.scene)
        finish(session.extend(scene.frame_end))
        self._first = session.samples(0.0)
        (result,) = results_of(scene, session.take)
        rigs, ground = rig.RigBatch(scene, [self.keeper]), self.goal.location.z * UP

        def pose_at(frame):
            scene.frame_set(int(frame), subframe=frame % 1)
            return rigs.read(bpy.context.evaluated_depsgraph_get())

        def bones_now():
            bones = self.keeper.pose.bones
            return [(bone.parent.matrix.inverted() @ bone.matrix).to_quaternion()[:] for bone in bones if bone.parent]

        frames = range(scene.frame_start, scene.frame_end + 1)
        poses, bones = zip(*((pose_at(frame), bones_now()) for frame in frames), strict=True)
        poses, likeness = concatenate(poses), np.abs((np.array(bones[1:]) * np.array(bones[:-1])).sum(axis=-1))
        filmed, gap = (self.body, 0, poses.position - ground, poses.rotation), math.nan
        if result.outcome in ("catch", "parry"):
            part = select(
                body_capsules(self.body, pose_at(result.contact_frame), [0]), (0, PART_NAMES.index(result.part))
            )
            ball = np.array(self.shot.ava_shot.ball.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world)
            gap = abs(
                length(ball[:3, 3] - closest_on_segment(ball[:3, 3], part.start, part.end))
                - part.radius
                - FOOTBALL_RADIUS
            )
        aloft = measures.flight(*filmed)
        is_high_dive = len(aloft) and shot[1] > HIGH
        return Measured(
            result.outcome,
            measures.slides(*filmed).max(),
            -measures.heights(*filmed).min(),
            math.degrees(math.asin(measures.bends(*filmed).min())),
            measures.off_parabola(*filmed, FPS),
            gap,
            np.abs(np.diff(poses.position[:, Joint.HIPS] @ np.array(self.goal.matrix_world)[:3, 0])).max() * FPS,
            math.degrees(2 * math.acos(min(likeness.min(), 1.0))),
            measures.spine_bends(*filmed)[aloft].max() if is_high_dive else math.nan,
            measures.longest_freeze(*filmed, FPS),
        )

    def trial_outcomes(self, shots):
        """What a batch of trials gives for this body, with the noise, starting place and ball of the last bake."""
        # Some noise is drawn along the world's axes, so the trial's goal must face as the scene's does.
        goal = measure_goals(self.scene, [self.goal])

        def worlds(rows):
            setup, sample = moved(*staged([shots[row] for row in rows], self.body), goal.facing[0], goal.centre[0])
            stimuli = replace(setup.stimuli, identity=np.array([self.shot.ava_shot.ball.ava_stimulus.identity]))
            setup = replace(setup, identity=np.full(len(rows), self.keeper.ava.identity), stimuli=stimuli)
            base = select(self._first.base, np.zeros(len(rows), int))
            # The faceted football is a fraction of a millimetre less than a round one, which can tip a close call.
            return setup, replace(sample, base=base, axes=self._first.axes)

        return finish(play(worlds, len(shots))).names
