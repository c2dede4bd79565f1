"""Agents block each other's sight as one capsule each, since a ray tree per skin per frame is too slow for a crowd."""

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import arctan2, length
from ..motion.body.skeleton import Body, Joint, Pose
from .physics.contact import closest_approach

_RADIUS = 0.17
# Keeps the bearings round different stimuli apart in one sorted list; each spans three turns.
_BEARINGS_PER_STIMULUS = 20.0


class BodyOccluders:
    """The bodies of one shared world at one moment."""

    def __init__(self, body: Body, pose: Pose, targets: Floats, target_radius: Floats, owner: Ints) -> None:
        """`targets` (S, 3) are the stimuli; `owner` (S,) is the agent that each one is, or -1."""
        self._agents = np.flatnonzero(body.present[:, Joint.HIPS])
        position = pose.position[self._agents]
        self._foot = (position[:, Joint.FOOT_L] + position[:, Joint.FOOT_R]) / 2
        self._head = position[:, Joint.HEAD]
        self._radius = _RADIUS * body.size[self._agents]
        self._targets, self._owner = targets, owner
        # All rays to one stimulus fan out from it, so a body can only block those in its own arc of bearings.
        offset = ((self._foot + self._head) / 2 - targets[:, None])[..., :2]
        girth = self._radius + length((self._head - self._foot)[:, :2]) / 2 + target_radius[:, None]
        distance = length(offset)
        self._nearest = distance - girth
        arc = np.where(distance > girth, np.arcsin(girth / np.maximum(distance, girth)), np.pi)
        bearing = _bearing(offset, np.arange(len(targets))[:, None])
        self._arcs = (bearing - arc).ravel(), (bearing + arc).ravel()

    def block(self, start: Floats, end: Floats, viewer: Ints, target: Ints) -> Bools:
        """Which rays (n,), each ending on its target, pass through a body other than the viewer's or the target's."""
        offset = (start - self._targets[target])[:, :2]
        bearings = (_bearing(offset, target) + 2 * np.pi * np.array([[-1], [0], [1]])).ravel()
        order = np.argsort(bearings)
        first, last = np.searchsorted(bearings[order], self._arcs)
        counts = last - first
        arc = np.repeat(np.arange(len(counts)), counts)
        ray = order[np.arange(len(arc)) - np.repeat(np.cumsum(counts) - counts - first, counts)] % len(start)
        body = arc % len(self._agents)
        agent = self._agents[body]
        between = self._nearest.ravel()[arc] < length(offset)[ray]
        rows = np.flatnonzero(between & (agent != viewer[ray]) & (agent != self._owner[target[ray]]))
        ray, body = ray[rows], body[rows]
        distance, _ = closest_approach(start[ray], end[ray], self._foot[body], self._head[body])
        blocked = np.zeros(len(start), bool)
        blocked[ray[distance < self._radius[body]]] = True
        return blocked


def _bearing(offset: Floats, stimulus: Ints) -> Floats:
    return arctan2(offset[..., 1], offset[..., 0]) + stimulus * _BEARINGS_PER_STIMULUS
