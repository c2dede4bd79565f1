"""A scene's frames, and the seconds of its take.

Time Stretching gives a scene two counts of frames: the timeline's, on which the playhead stands, and that of its keys.
A take runs on the second, so that agents slow down and speed up with everything else.
"""

import math
from dataclasses import dataclass

from bpy.types import Scene

from .units import frames_per_second


@dataclass(frozen=True)
class SceneClock:
    fps: float
    stretch: float  # Key frames to one frame of the timeline.
    first_key: int  # The key frame at which the take begins.

    @classmethod
    def of(cls, scene: Scene) -> "SceneClock":
        old, new = scene.render.frame_map_old, scene.render.frame_map_new
        # A scene that starts on frame 1 keeps its take, however it is stretched.
        return cls(frames_per_second(scene), old / new, (scene.frame_start - 1) * old // new + 1)

    def key_of(self, frame: float) -> float:
        """Where a key must lie to show on this frame of the timeline."""
        return frame * self.stretch

    def frame_of_key(self, key: float) -> float:
        return key / self.stretch

    def time_of_key(self, key: float) -> float:
        return (key - self.first_key) / self.fps

    def key_at(self, time: float) -> float:
        return self.first_key + time * self.fps

    def time_of(self, frame: float) -> float:
        return self.time_of_key(self.key_of(frame))

    def frame_at(self, time: float) -> float:
        return self.frame_of_key(self.key_at(time))

    def keys_shown(self, frames: range) -> range:
        """The whole key frames from the one nearest the first of `frames` to the one nearest the last."""
        first, last = (math.floor(self.key_of(frame) + 0.5) for frame in (frames[0], frames[-1]))
        return range(first, last + 1)
