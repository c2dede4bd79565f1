"""Works out the flexes of many rigs at once."""

from collections.abc import Sequence

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import about, dot, from_rotation_vector, inverse, rotate
from ...motion.body.skeleton import PARENT, Pose
from .armature.frames import rotation_of
from .fitting.amounts import AMOUNTS
from .fitting.fit import Fit
from .fitting.flexes import NO_JOINT, Flex


class FlexBatch:
    def __init__(self, flexes: Sequence[tuple[int, Fit, Flex]]) -> None:
        """Each with its agent's row and fit."""
        self._agent = np.array([row for row, _, _ in flexes], int)
        self._gains = np.reshape([one.gains for *_, one in flexes], (-1, AMOUNTS))
        self._turn = np.reshape([one.turn for *_, one in flexes], (-1, 3))
        self._pivot = np.reshape([one.pivot for *_, one in flexes], (-1, 3))
        follows = np.array([one.follows for *_, one in flexes], int)
        self._apart = np.flatnonzero(follows != NO_JOINT)
        self._followed = follows[self._apart]
        rests = [fit.rests[one.bone] for _, fit, one in flexes if one.follows != NO_JOINT]
        self._frames = rotation_of(np.reshape(rests, (-1, 4, 4)))
        # The first angle of each finger bone, and then the second of those that have one.
        self._angles = [
            tuple(map(np.array, zip(*turns, strict=True)))
            for nth in range(2)
            if (turns := [(at, *one.angles[nth]) for at, (*_, one) in enumerate(flexes) if len(one.angles) > nth])
        ]

    def transforms(self, amounts: Floats, pose: Pose, own: Pose) -> tuple[Floats, Floats]:
        """The location (n, 3) and rotation (n, 3, 3) that each adds, in its bone's space."""
        if not len(self._agent):
            return np.empty((0, 3)), np.empty((0, 3, 3))
        turn = from_rotation_vector(self._turn * dot(amounts.take(self._agent, 0), self._gains)[:, None])
        for at, angle, axis in self._angles if np.count_nonzero(pose.fingers) else ():
            turn[at] = turn[at] @ about(axis, pose.fingers.reshape(len(amounts), -1)[self._agent[at], angle])
        if len(self._apart):
            # It undoes the joint's own turn, rolls, and takes the joint's new turn.
            turn[self._apart] = self._joint_turns(pose) @ turn[self._apart] @ inverse(self._joint_turns(own))
        return self._pivot - rotate(turn, self._pivot), turn

    def _joint_turns(self, pose: Pose) -> Floats:
        """The turn from rest of each followed joint, in its follower's space."""
        rows = self._agent[self._apart]
        local = inverse(pose.rotation[rows, PARENT[self._followed]]) @ pose.rotation[rows, self._followed]
        return inverse(self._frames) @ local @ self._frames
