"""Gives the gaze, the attention and the bodies their part of the direction."""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.geometry import IDENTITY, length
from ..motion.body.skeleton import EYES, Joint, Pose
from ..motion.gaze.aim import Direction
from ..motion.gaze.gaze import eye_of
from .direction.beats import Landing
from .direction.looks import Looks, Viewer
from .direction.marks import moved_marks, target_of
from .direction.staging import Truths
from .scene.source import Marks, SceneSample
from .scene_setup import SceneSetup
from .world import World


class Director:
    def __init__(self, setup: SceneSetup) -> None:
        # A resumed simulation has another set-up in this place, whose beats so far are the same.
        self._setup = setup
        self._has_eyes: Bools = np.asarray(setup.body.present[:, EYES].any(axis=1))
        self._looks: dict[int, Looks] = {}
        self._shift: Floats = np.zeros((setup.shape[1], 3))
        self._turn: Floats = np.tile(IDENTITY, (setup.shape[1], 1, 1))
        self._marks: Marks | None = None
        self.landings: list[Landing] = []

    def note_moves(self, sample: SceneSample, world: World) -> None:
        """After the world has answered: how far each stimulus is from where it is animated."""
        if sample.marks is not None:
            self._shift = world.position[0] - sample.position[0]
            if world.axes is not sample.axes:
                self._turn = world.axes[0] @ np.linalg.pinv(sample.axes[0])

    def find_marks(self, sample: SceneSample, pose: Pose) -> None:
        """First in each thought."""
        self._marks = sample.marks and moved_marks(sample.marks, sample.base, pose, self._shift, self._turn)

    def without_ignored(self, now: float, priority: Floats) -> Floats:
        for agent, beats in self._setup.beats_of("ignore").items():
            for beat in beats:
                if beat.time <= now <= beat.until and (target := target_of(beat, self._marks)) and target.stimulus >= 0:
                    priority = priority.copy()
                    priority[agent, target.stimulus] = 0.0
        return priority

    def gaze(self, now: float, sample: SceneSample, pose: Pose) -> Direction:
        """Look At, and over that, the look beats."""
        directed, marks, looks = sample.directed, self._marks, self._setup.beats_of("look")
        if marks is not None and sample.looked_at is not None:
            row, is_set = sample.looked_at, sample.looked_at >= 0
            point = np.where(marks.face[row, None] > 0, marks.position[row], marks.origin[row])
            directed = Direction(point * is_set[:, None], directed.weight, marks.face[row] * is_set)
        if not looks:
            return directed
        eye, agents = eye_of(pose), len(pose.position)
        point, weight, face = directed.point.copy(), directed.weight.copy(), np.zeros(agents) + directed.face
        step, lead = np.zeros(agents, int), np.zeros((agents, 3))
        for agent, beats in looks.items():
            has_eyes, head = bool(self._has_eyes[agent]), pose.rotation[agent, Joint.HEAD, :, 1]
            line = eye.rotation[agent, :, 1] if has_eyes else head
            viewer = Viewer(eye.position[agent], line, head, pose.rotation[agent, Joint.HIPS])
            if look := self._looks.setdefault(agent, Looks(has_eyes)).direct(now, beats, marks, viewer, self.landings):
                point[agent], weight[agent], face[agent] = look.point, 1.0, look.face
                step[agent], lead[agent] = look.step, look.lead
        return replace(directed, point=point, weight=weight, face=face, step=step, lead=lead)

    def truths_for(self, agent: int, sample: SceneSample, world: World, pose: Pose) -> Truths:
        stimuli, held = self._setup.stimuli, world.held_by_agents()
        standing = self._setup.body.has_legs & (np.arange(len(held)) != agent)
        extras = world.position[0, stimuli.characters & (stimuli.owner < 0)]
        others = np.concatenate([pose.position[standing, Joint.HIPS], extras])[:, :2]
        half_size = length(world.axes[0])
        if world.props is not None:
            state = world.props.state
            boxes = np.flatnonzero(~state.is_ball)
            half_size[state.stimulus[boxes], 2] = state.position[boxes, 2] - state.bottom(boxes)
        return Truths(self._marks, sample.surfaces, world.position[0], half_size, int(held[agent]), others)
