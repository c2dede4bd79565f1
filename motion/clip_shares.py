"""What a body leaves to the clips that it walks by and to the actions that it plays."""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Floats
from ..basics.geometry import clamp, smoothstep
from .body.base_pose import BasePose
from .body.controls import GRIP
from .body.parts import ARMS, PART_OF_JOINT, PARTS, RELAX_TIME, Part
from .body.skeleton import HANDS, JOINTS, Pose
from .clips.layers import Layers
from .moves.mechanics import Mechanics
from .requests.kinds import Movement
from .shares import Shares

_YIELDING_TIME = 0.3  # In which an arm leaves its clip for other work.
_GRIPPING_TIME = 0.15  # In which a hand takes its fingers from a clip, or gives them back.


class ClipShares:
    def __init__(self, mechanics: Mechanics, shares: Shares) -> None:
        self._mechanics, self._shares = mechanics, shares
        self._free_parts: Floats = np.ones((mechanics.agents, PARTS))
        self._free_fingers: Floats = np.ones((mechanics.agents, 2))
        self.layers: Layers = ()  # Of the last step.

    def base_pose(self, layered: Floats | float) -> BasePose | None:
        """From the clips that it walks by. Arms that hold, reach, or are `layered` (A, 2) lie over those."""
        mechanics, rig = self._mechanics, self._mechanics.rig
        if not (clips := mechanics.locomotion.clip_layer):
            return None
        is_free = mechanics.free_parts | mechanics.kept_parts
        is_free[:, ARMS] &= ~(rig.holding | mechanics.reach.hands) & (rig.claims.owner[:, ARMS] == Movement.NONE)
        step = rig.step[:, None] / np.where(is_free, RELAX_TIME, _YIELDING_TIME) if rig.now.any() else 1.0
        self._free_parts = clamp(1.0 * is_free, self._free_parts - step, self._free_parts + step)
        if mechanics.sources.is_in_use:
            self._free_parts = np.where(mechanics.sources.switched_parts, is_free, self._free_parts)
        free = smoothstep(self._free_parts)
        if base := mechanics.locomotion.base_pose(free[:, Part.SPINE], free[:, ARMS] * (1 - layered)):
            mechanics.layers[:0] = clips.layers(base.weight * self._shares.ours[:, PART_OF_JOINT])
        return base

    def take_layers(self, now: float) -> None:
        """Those of this step. A hand that holds or reaches keeps its fingers."""
        mechanics, rig = self._mechanics, self._mechanics.rig
        if not (mechanics.layers or mechanics.sources.is_in_use):
            self.layers = ()
            return
        is_free = ~(rig.holding | mechanics.reach.hands | (rig.claims.owner[:, ARMS] >= int(Movement.REACH)))
        step = rig.step[:, None] / _GRIPPING_TIME if self.layers else 1.0
        self._free_fingers = clamp(is_free * 1.0, self._free_fingers - step, self._free_fingers + step)
        layers = mechanics.sources.own_layers()
        if (played := mechanics.sources.played_layers(now)) or mechanics.layers:
            share = np.ones((mechanics.agents, JOINTS))
            share[:, HANDS] = smoothstep(self._free_fingers)
            under = share * (1 - self._shares.yielded[:, PART_OF_JOINT])
            for some, shares in ((mechanics.layers, under), (played, share)):
                layers += (replace(layer, weight=layer.weight * shares[layer.row]) for layer in some)
        mechanics.layers, self.layers = [], tuple(sorted(layers, key=lambda layer: layer.row))

    def with_played_ends(self, pose: Pose, controls: Floats) -> Pose:
        """With the grips and toes of an action."""
        sources, own = self._mechanics.sources, self._mechanics.own
        if not (sources.is_in_use and np.count_nonzero(parts := sources.played_parts)):
            return pose
        grip = own.grip + (controls[:, GRIP[:, 0]] - own.grip) * (1 - smoothstep(self._free_fingers))
        toes = np.where(parts[:, Part.LEGS, None], own.toes, pose.toes)
        return replace(pose, grip=np.where(parts[:, ARMS], grip, pose.grip), toes=toes)
