"""The user's own actions, each played once, from an event, and blended in and out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, assign, select
from ...basics.geometry import UP, heading_of, slerp, smoothstep, spherical_frame, turned_by
from ...motion.body.skeleton import FEET, HANDS, Body, Joint, Pose, repose

EVENTS = {
    "first seen": "It sees a stimulus for the first time",
    "seen again": "It sees one that it had lost",
    "heard": "It hears one begin to sound",
    "lost": "It loses sight of one",
    "identified": "It has looked long enough to know what one is",
    "committed": "It begins to go for a catch or a save",
    "contact": "One touches it",
    "startled": "A bang or an unseen touch makes it jump",
    "cannot": "A request to its body is refused",
}
ANY_STIMULUS = -1
# Seconds. A single pose is held for the shortest.
_BLEND_IN, _BLEND_OUT, _SHORTEST = 0.2, 0.4, 0.6


@dataclass(frozen=True)
class Clip:
    """An action as it plays alone on a character that stands at the origin, facing +Y. F counts frames."""

    fps: float
    local: Floats  # (F, J, 3, 3) Each joint in its parent's frame.
    hips: Floats  # (F, 3)
    grip: Floats  # (F, 2) How far it closes each hand. See `Pose.grip`.
    moves: Bools  # (J,) The joints that it has a say in.


@dataclass(frozen=True)
class Reaction:
    agent: int
    event: str
    stimulus: int
    clip: Clip


class Reactions:
    def __init__(self, reactions: Sequence[Reaction]) -> None:
        self._began = np.full(len(reactions), np.inf)

    def answer(self, now: float, reactions: Sequence[Reaction], events: Iterable[tuple[str, int, int]]) -> None:
        """`events` have just happened: each a kind, an agent and a stimulus."""
        for kind, agent, stimulus in events:
            for row, one in enumerate(reactions):
                if (one.event, one.agent) == (kind, agent) and one.stimulus in (ANY_STIMULUS, stimulus):
                    self._began[row] = min(self._began[row], now)

    def play(self, now: float, reactions: Sequence[Reaction], body: Body, pose: Pose) -> tuple[Pose, Floats | None]:
        """`pose` with the clips laid over it, the latest on top, and the share (A,) of each head left to the gaze."""
        freedom = None
        for row in np.argsort(self._began, kind="stable").tolist():
            agent, clip, age = reactions[row].agent, reactions[row].clip, now - self._began[row]
            lasts = max((len(clip.hips) - 1) / clip.fps, _SHORTEST)
            if 0 < age < lasts + _BLEND_OUT:
                if freedom is None:
                    pose, freedom = pose.copy(), np.ones(len(pose.position))
                weight = smoothstep(np.array(min(age / _BLEND_IN, 1 - (age - lasts) / _BLEND_OUT))) * clip.moves
                rows = slice(agent, agent + 1)
                assign(pose, rows, _laid_over(select(pose, rows), body.rest[agent], clip, age, weight))
                freedom[agent] *= 1 - weight[Joint.HEAD]
        return pose, freedom


def _laid_over(pose: Pose, rest: Floats, clip: Clip, age: float, weight: Floats) -> Pose:
    frame = min(age * clip.fps, len(clip.hips) - 1)
    first, second, share = int(frame), int(np.ceil(frame)), frame % 1
    local = slerp(clip.local[first], clip.local[second], np.full(len(weight), share))[None]
    heading = heading_of(pose.rotation[:, Joint.HIPS, :, 0]) + np.pi / 2
    local[:, Joint.HIPS] = spherical_frame(heading, 0 * heading) @ local[:, Joint.HIPS]
    # It plays where the feet now stand.
    hips = clip.hips[first] + (clip.hips[second] - clip.hips[first]) * share - rest[FEET].mean(axis=0)
    feet = pose.position[:, FEET].mean(axis=1) * (1 - UP) + UP * pose.position[:, FEET, 2].min()
    now = pose.position[:, Joint.HIPS]
    hips = now + (feet + turned_by(hips[None], heading) - now) * weight[Joint.HIPS]
    played = repose(pose, hips, slerp(pose.local_rotations(), local, weight[None]))
    played.grip += (clip.grip[first] + (clip.grip[second] - clip.grip[first]) * share - played.grip) * weight[HANDS]
    played.toes *= 1 - weight[FEET]
    return played
