"""One agent's look beats, each in its turn."""

from collections.abc import Sequence

from ...basics.clock import THOUGHT
from ...motion.gaze.looks import Look, TimedLook, Viewer
from ...motion.requests.problems import Problem
from ..scene.source import Marks
from .beats import Beat, Landing
from .marks import target_of


class Looks:
    def __init__(self, has_eyes: bool) -> None:
        self._look, self._begun, self._has_landed = TimedLook(has_eyes), 0, True

    def direct(
        self, now: float, beats: Sequence[Beat], marks: Marks | None, viewer: Viewer, landings: list[Landing]
    ) -> Look | None:
        """`beats` are its looks, in order. It adds to `landings`."""
        if self._begun < len(beats) and now >= (coming := beats[self._begun]).time - coming.lead:
            is_free = self._begun == 0 or now >= beats[self._begun - 1].time
            point = target.position if (target := target_of(coming, marks)) else viewer.eye + viewer.line
            if is_free and now + THOUGHT / 2 >= coming.time - self._look.seconds(point, viewer):
                self._give_up(now, beats, landings)
                self._begun, self._has_landed = self._begun + 1, False
                self._look.start(now, coming.time, point, viewer)
        if not self._begun:
            return None
        beat = beats[self._begun - 1]
        target = target_of(beat, marks)
        if now > beat.until or target is None:
            self._give_up(now, beats, landings)
            return None
        if not self._has_landed and self._look.has_landed(now, target.position, viewer):
            self._has_landed = True
            landings.append(Landing(beat, now))
        return self._look.update(now, target.position, target.face, viewer)

    def _give_up(self, now: float, beats: Sequence[Beat], landings: list[Landing]) -> None:
        if not self._has_landed:
            landings.append(Landing(beats[self._begun - 1], now, Problem.OUT_OF_VIEW))
        self._has_landed = True
