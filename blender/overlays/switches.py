"""Which layers each agent shows at any frame, read from their keys without evaluating the scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Object

from ...basics.arrays import Bools
from ...presentation.overlays.layers import LAYERS
from ..data.animated import curves_played_by, players_of
from .properties import GROUP, switches_of

_LAYER_AT = {f"{GROUP}.{name}": layer for layer, name in enumerate(LAYERS)}


@dataclass(frozen=True)
class Switches:
    present: Bools  # (A, layers)
    # By agent and layer: its curves from the lowest NLA track up, each with the strip that plays it, or None.
    keyed: dict[tuple[int, int], list[tuple[Any, Any]]]

    @classmethod
    def of(cls, agents: Sequence[Object]) -> "Switches":
        keyed: dict[tuple[int, int], list[tuple[Any, Any]]] = {}
        for row, agent in enumerate(agents):
            for player in players_of(agent, baked=False):
                strip = None if player == agent.animation_data else player
                for curve in curves_played_by(player):
                    if curve.data_path in _LAYER_AT:
                        keyed.setdefault((row, _LAYER_AT[curve.data_path]), []).append((curve, strip))
        return cls(switches_of(agents), keyed)

    def at(self, key: float) -> Bools:
        switches = self.present.copy()
        for place, curves in self.keyed.items():
            begun = [one for one in curves if one[1] is None or one[1].frame_start <= key]
            curve, strip = begun[-1] if begun else curves[0]
            switches[place] = curve.evaluate(_in_action(strip, key) if strip else key) >= 1
        return switches

    def described(self, keys: range) -> list[list[str]]:
        """Each agent's layers. One that is keyed is followed by the key frames at which it changes."""
        frames = np.array([self.at(key) for key in (keys if self.keyed else keys[:1])])
        changes = np.diff(frames, axis=0, prepend=False)
        return [
            [
                name
                if frames[:, row, layer].all()
                else f"{name} {(changes[:, row, layer].nonzero()[0] + keys[0]).tolist()}"
                for layer, name in enumerate(LAYERS)
                if is_shown[layer]
            ]
            for row, is_shown in enumerate(frames.max(axis=0).tolist())
        ]


def _in_action(strip: Any, key: float) -> float:
    played = (min(max(key, strip.frame_start), strip.frame_end) - strip.frame_start) / strip.scale
    length = strip.action_frame_end - strip.action_frame_start
    played = played % length if played > length > 0 else played
    return strip.action_frame_end - played if strip.use_reverse else strip.action_frame_start + played
