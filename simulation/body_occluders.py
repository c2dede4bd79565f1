"""Agents block each other's sight as one capsule each, since a ray tree per skin per frame is too slow for a crowd."""

import cython
import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..motion.body.skeleton import Body, Joint, Pose

if not cython.compiled:
    from ..basics.vectors import Flag, Index, Vec, float_at, int_at, put, put_vec, vec_at
    from .physics.contact import closest_approach

_RADIUS = 0.17
_HIPS = Joint.HIPS
_HEAD = Joint.HEAD
_FOOT_L = Joint.FOOT_L
_FOOT_R = Joint.FOOT_R


class BodyOccluders:
    """The bodies of one shared world at one moment."""

    def __init__(self, body: Body, pose: Pose, targets: Floats, target_radius: Floats, owner: Ints) -> None:
        """`targets` (S, 3) are the stimuli; `owner` (S,) is the agent that each one is, or -1."""
        self._targets, self._target_radius, self._owner = targets, target_radius, owner
        (self._agents,) = body.present[:, _HIPS].nonzero()
        count, position = len(self._agents), pose.position
        self._foot, self._head, self._radius = np.empty((count, 3)), np.empty((count, 3)), np.empty(count)
        self._discs = np.empty((count, 3))  # The x, y and radius of one that covers each capsule from above.
        for row in range(count):
            agent = int_at(self._agents, row)
            foot = (vec_at(position, agent, _FOOT_L) + vec_at(position, agent, _FOOT_R)) / 2
            head, radius = vec_at(position, agent, _HEAD), _RADIUS * float_at(body.size, agent)
            middle = (foot + head) / 2
            put_vec(foot, self._foot, row)
            put_vec(head, self._head, row)
            put(radius, self._radius, row)
            put_vec(Vec(middle.x, middle.y, radius + (head - foot).level().length() / 2), self._discs, row)

    def block(self, start: Floats, end: Floats, viewer: Ints, target: Ints) -> Bools:
        """Which rays (n,), each ending on its target, pass through a body other than the viewer's or the target's."""
        blocked, between = np.zeros(len(start), bool), np.empty(len(self._agents), int)
        count: Index = 0
        for ray in range(len(start)):
            eye, agent, stimulus = vec_at(start, ray), int_at(viewer, ray), int_at(target, ray)
            # The rays to one outline come in a row, and the same few bodies may block them.
            if not ray or stimulus != int_at(target, ray - 1) or (eye - vec_at(start, ray - 1)).length() > 0:
                count = self._list_between(eye, stimulus, between) if stimulus >= 0 else 0
            for place in range(count):
                row = int_at(between, place)
                if int_at(self._agents, row) != agent and self._meets(row, eye, vec_at(end, ray)):
                    put(True, blocked, ray)
                    break
        return blocked

    def _list_between(self, eye: Vec, stimulus: Index, rows: Ints) -> Index:
        """Put in `rows` the bodies that, seen from above, may hide a part of the stimulus. Returns how many."""
        centre, margin = vec_at(self._targets, stimulus).level(), float_at(self._target_radius, stimulus)
        way, reach, discs = (eye.level() - centre).unit(), (eye.level() - centre).length(), self._discs
        count: Index = 0
        for row in range(len(discs)):
            disc = vec_at(discs, row)
            offset, girth = disc.level() - centre, disc.z + margin
            if abs(way.cross(offset).z) > girth or int_at(self._agents, row) == int_at(self._owner, stimulus):
                continue
            if offset.length() <= girth or (way.dot(offset) > 0 and offset.length() < reach + girth):
                put(row, rows, count)
                count += 1
        return count

    def _meets(self, row: Index, start: Vec, end: Vec) -> Flag:
        distance, _ = closest_approach(start, end, vec_at(self._foot, row), vec_at(self._head, row))
        return distance < float_at(self._radius, row)
