"""A scene as one sample per frame, interpolated between frames."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import from_quaternion, mix_quaternions, to_quaternion
from ...motion.body.skeleton import Pose
from ...motion.clips.clip import bases_between
from ...motion.gaze.aim import Direction
from .source import Adjacent, SceneSample

_ON_A_FRAME = 1e-6


class SceneSamples:
    """Append-only. Time 0 is the first frame."""

    def __init__(self, fps: float) -> None:
        self.fps = fps
        self._frames: list[SceneSample] = []
        self._held: tuple[Pose, Pose] | None = None  # A pose that is not changing, packed and unpacked.

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, frame: int) -> SceneSample:
        """As it is kept, with its pose packed."""
        return self._frames[frame]

    def append(self, sample: SceneSample) -> None:
        """Keep the pose in single precision and as quaternions; unchanged, it is shared with the frame before."""
        base = sample.base
        packed = Pose.of_joints(base.position.astype(np.float32), to_quaternion(base.rotation).astype(np.float32))
        if self._frames:
            last = self._frames[-1].base
            if np.array_equal(last.position, packed.position) and np.array_equal(last.rotation, packed.rotation):
                packed = last
        self._frames.append(replace(sample, base=packed))

    def frames_needed(self, time: float) -> int:
        return int(np.ceil(time * self.fps - _ON_A_FRAME)) + 1

    def __call__(self, time: float) -> SceneSample:
        index = int(time * self.fps + _ON_A_FRAME)
        share = time * self.fps - index
        first = self._frames[index]
        second = first if share < _ON_A_FRAME else self._frames[index + 1]

        def mix(start: Floats, end: Floats) -> Floats:
            return start + (end - start) * share

        def mix_given(start: Floats | None, end: Floats | None) -> Floats | None:
            return start if start is None or end is None or end is start else mix(start, end)

        directed = Direction(
            mix(first.directed.point, second.directed.point), mix(first.directed.weight, second.directed.weight)
        )
        marks, speech = first.marks, first.speech
        if marks and second.marks and second.marks is not marks:
            marks = replace(
                marks,
                position=mix(marks.position, second.marks.position),
                origin=mix(marks.origin, second.marks.origin),
            )
        if speech and second.speech:
            stress, mouth = mix(speech.stress, second.speech.stress), mix(speech.mouth, second.speech.mouth)
            speech = replace(speech, stress=stress, mouth=mouth)
        if (roots := first.roots) and second.roots and second.roots is not roots:
            turn = mix_quaternions(roots.turn, second.roots.turn, share)
            roots = replace(roots, position=mix(roots.position, second.roots.position), turn=turn)
        if (bases := first.own_bases) is not None and second.own_bases is not None and second.own_bases is not bases:
            bases = bases_between(bases, second.own_bases, share)
        return replace(
            first,
            own_bases=bases,
            plays=first.plays.toward(second.plays, share)
            if first.plays and second.plays and second is not first
            else first.plays,
            roots=roots,
            age=share / self.fps,
            adjacent=Adjacent(self._frames[max(index - 1, 0)], second, self.fps),
            marks=marks,
            speech=speech,
            alertness=mix_given(first.alertness, second.alertness),
            gestures=mix_given(first.gestures, second.gestures),
            base=self._pose_between(first.base, second.base, share),
            influence=mix(first.influence, second.influence),
            directed=directed,
            liveliness=mix_given(first.liveliness, second.liveliness),
            carrier=mix_given(first.carrier, second.carrier),
            position=mix(first.position, second.position),
        )

    def _pose_between(self, start: Pose, end: Pose, share: float) -> Pose:
        if end is start and self._held is not None and self._held[0] is start:
            return self._held[1]
        position, rotation = start.position.astype(float), start.rotation.astype(float)
        if end is not start:
            position += (end.position - position) * share
            rotation = mix_quaternions(rotation, end.rotation, share)
        pose = Pose.of_joints(position, from_quaternion(rotation))
        if end is start:
            self._held = start, pose
        return pose
