"""A scene as one sample per frame, interpolated between frames."""

from dataclasses import replace
from math import ceil
from typing import Any, TypeVar

import numpy as np

from ...basics.arrays import Floats, shared
from ...basics.geometry import mix_quaternions
from ...basics.rotations import joints_between, packed_joints
from ...motion.body.skeleton import Pose
from ...motion.clips.clip import bases_between
from ...motion.gaze.aim import Direction
from .source import Adjacent, SceneSample

Record = TypeVar("Record")

_ON_A_FRAME = 1e-6
_OFTEN_UNCHANGED = "influence", "context", "position", "axes", "visible", "loudness"


class SceneSamples:
    """Append-only. Time 0 is the first frame."""

    def __init__(self, fps: float) -> None:
        self.fps = fps
        self._frames: list[SceneSample] = []
        self._held: tuple[Pose, Pose] | None = None  # A pose that is not changing, packed and unpacked.
        self._last: tuple[float, SceneSample] | None = None  # Bodies ask for a tick ahead, which is then asked again.

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, frame: int) -> SceneSample:
        """As it is kept, with its pose packed."""
        return self._frames[frame]

    def append(self, sample: SceneSample) -> None:
        """Keep the pose in single precision and as quaternions. What is unchanged is shared with the frame before."""
        position, rotation = (
            sample.base.position.astype(np.float32),
            packed_joints(sample.base.rotation).astype(np.float32),
        )
        if not self._frames:
            self._frames.append(replace(sample, base=Pose.of_joints(position, rotation)))
            return
        last = self._frames[-1]
        base, directed = last.base, last.directed
        if not (np.array_equal(base.position, position) and np.array_equal(base.rotation, rotation)):
            base = replace(base, position=position, rotation=rotation)
        if not (
            np.array_equal(directed.point, sample.directed.point)
            and np.array_equal(directed.weight, sample.directed.weight)
        ):
            directed = sample.directed
        arrays: dict[str, Any] = {name: shared(getattr(sample, name), getattr(last, name)) for name in _OFTEN_UNCHANGED}
        self._frames.append(replace(sample, base=base, directed=directed, **arrays))

    def frames_needed(self, time: float) -> int:
        return ceil(time * self.fps - _ON_A_FRAME) + 1

    def __call__(self, time: float) -> SceneSample:
        if self._last is None or self._last[0] != time:
            self._last = time, self._mixed(time)
        return self._last[1]

    def _mixed(self, time: float) -> SceneSample:
        index = int(time * self.fps + _ON_A_FRAME)
        share = time * self.fps - index
        first = self._frames[index]
        second = first if share < _ON_A_FRAME else self._frames[index + 1]

        def mix(start: Floats, end: Floats) -> Floats:
            return start if end is start else start + (end - start) * share

        def mix_given(start: Floats | None, end: Floats | None) -> Floats | None:
            return start if start is None or end is None else mix(start, end)

        directed, marks, speech = first.directed, first.marks, first.speech
        if second.directed is not directed:
            directed = Direction(
                mix(directed.point, second.directed.point), mix(directed.weight, second.directed.weight)
            )
        if marks and second.marks and second.marks is not marks:
            marks = _replaced(
                marks,
                position=mix(marks.position, second.marks.position),
                origin=mix(marks.origin, second.marks.origin),
            )
        if speech and second.speech and second.speech is not speech:
            stress, mouth = mix(speech.stress, second.speech.stress), mix(speech.mouth, second.speech.mouth)
            speech = _replaced(speech, stress=stress, mouth=mouth)
        if (roots := first.roots) and second.roots and second.roots is not roots:
            turn = mix_quaternions(roots.turn, second.roots.turn, share)
            roots = _replaced(roots, position=mix(roots.position, second.roots.position), turn=turn)
        if (bases := first.own_bases) is not None and second.own_bases is not None and second.own_bases is not bases:
            bases = bases_between(bases, second.own_bases, share)
        return _replaced(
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
            position=first.position + (second.position - first.position) * share,
        )

    def _pose_between(self, start: Pose, end: Pose, share: float) -> Pose:
        if end is start and self._held is not None and self._held[0] is start:
            return self._held[1]
        position = start.position.astype(float)
        if end is not start:
            position += (end.position - position) * share
        pose = Pose.of_joints(position, joints_between(start.rotation, end.rotation, 0.0 if end is start else share))
        if end is start:
            self._held = start, pose
        return pose


def _replaced(record: Record, **changes: Any) -> Record:
    """`dataclasses.replace`, which is too slow for every tick with so many fields."""
    changed = object.__new__(type(record))
    object.__setattr__(changed, "__dict__", vars(record) | changes)
    return changed
