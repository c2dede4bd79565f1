"""The user's own actions, each played once where the body stands, and blended in and out."""

import numpy as np

from ...basics.arrays import Bools, Floats, assign, select
from ...basics.geometry import UP, clamp, heading_of, length, slerp, smoothstep, spherical_frame, turned_by
from ..body.parts import PART_OF_JOINT, PARTS, Part
from ..body.skeleton import FEET, HANDS, THIGHS, Joint, Pose, repose
from ..clips.clip import Clip
from ..clips.layers import Layer
from ..moves.mechanics import Mechanics
from ..requests.requests import Play
from .skill import Skill

_HALTING_TIME = 0.6
_BLEND_IN_SECONDS = 0.2
_BLEND_OUT_SECONDS = 0.4
_SHORTEST_SECONDS = 0.6  # For which a single pose is held.


class Playing(Skill):
    takes = (Play,)

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._playing: list[tuple[int, Play]] = []  # By row, with the latest on top.
        self._allowed: Floats = np.ones((mechanics.agents, PARTS))

    def start(self, who: Bools, request: Play) -> None:
        fresh = who & ~np.isin(np.arange(len(who)), [row for row, _ in self._playing])
        self._playing += [(row, request) for row in np.flatnonzero(who).tolist()]
        self._allowed[fresh] = np.nan

    def needs(self) -> Bools | bool:
        if not self._playing:
            return False
        parts = np.zeros(self._allowed.shape, bool)
        for row, play in self._playing:
            parts[row, Part.LEGS] |= play.clip.moves[Joint.HIPS] and self._allowed[row, Part.LEGS] > 0
        return parts

    def finish(self, pose: Pose, barred: Bools) -> Pose:
        if not self._playing:
            return pose
        mechanics, pose, now = self._mechanics, pose.copy(), self._rig.now * self._build.tempo
        change = np.where(barred, -1, 1) * self._build.seconds[:, None] / _BLEND_IN_SECONDS
        self._allowed = clamp(np.where(np.isnan(self._allowed), ~barred, self._allowed + change), 0.0, 1.0)
        mechanics.intent.head_freedom[:] = 1.0
        # Legs that walked on under a clip would slide.
        trajectory = mechanics.locomotion.trajectory
        # Halting again would keep moving the place at which it stops.
        goes_on = length(trajectory.goal.place - trajectory.place) > _HALTING_TIME * length(trajectory.velocity)
        walks = goes_on & ~mechanics.locomotion.stays_home & ~barred[:, Part.LEGS]
        mechanics.locomotion.halt(walks & np.asarray(self.needs())[:, Part.LEGS])
        feet = self._between_feet(pose)
        for row, play in list(self._playing):
            clip, age, rows = play.clip, now[row] - play.start, slice(row, row + 1)
            left = max(clip.seconds, _SHORTEST_SECONDS) + _BLEND_OUT_SECONDS - age
            weight = smoothstep(np.array(min(age / _BLEND_IN_SECONDS, left / _BLEND_OUT_SECONDS)))
            weight = weight * smoothstep(self._allowed[row, PART_OF_JOINT])
            mechanics.layers.append(Layer(row, clip, age * clip.fps, weight))
            weight = weight * clip.moves
            assign(pose, rows, _laid_over(select(pose, rows), mechanics.body.rest[row], feet[rows], clip, age, weight))
            mechanics.intent.head_freedom[row] *= 1 - weight[Joint.HEAD]
            if left <= 0:
                self._playing = [one for one in self._playing if one[0] != row or one[1] is not play]
        return pose

    def _between_feet(self, pose: Pose) -> Floats:
        """(A, 3) For one that has been walking, where they will be: its last steps would jerk the clip along."""
        mechanics, ankles = self._mechanics, pose.position[:, FEET]
        offset = (mechanics.body.rest[:, FEET] - mechanics.body.rest[:, THIGHS]).mean(axis=1)
        settled = mechanics.position + turned_by(offset, self._rig.root.heading)
        place = np.where(mechanics.locomotion.stays_home[:, None], ankles.mean(axis=1), settled)
        return place * (1 - UP) + np.outer(ankles[..., 2].min(axis=1), UP)


def _laid_over(pose: Pose, rest: Floats, feet: Floats, clip: Clip, age: float, weight: Floats) -> Pose:
    frame = min(age * clip.fps, len(clip) - 1)
    first, second, share = int(frame), int(np.ceil(frame)), frame % 1
    ends = select(clip.poses, np.array([first, second]))
    before, after = ends.local_rotations()
    local = slerp(before, after, np.full(len(weight), share))[None]
    heading = heading_of(pose.rotation[:, Joint.HIPS, :, 0]) + np.pi / 2
    local[:, Joint.HIPS] = spherical_frame(heading, 0 * heading) @ local[:, Joint.HIPS]
    # It plays where the feet now stand.
    hips = (1 - share, share) @ ends.position[:, Joint.HIPS] - rest[FEET].mean(axis=0)
    now = pose.position[:, Joint.HIPS]
    hips = now + (feet + turned_by(hips[None], heading) - now) * weight[Joint.HIPS]
    played = repose(pose, hips, slerp(pose.local_rotations(), local, weight[None]))
    played.grip += ((1 - share, share) @ ends.grip - played.grip) * weight[HANDS]
    played.toes += ((1 - share, share) @ ends.toes - played.toes) * weight[FEET]
    return played
