"""What trying a rig has shown. It is stored with the agent, and tried again when the rig's mechanism changes."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any


@dataclass(frozen=True)
class Wiring:
    """Bones are given by name. A rig whose controls are known by their names has only `stuck`."""

    digest: str = ""  # Of all that the trial depends on.
    roles: tuple[str, ...] = ()  # The map that was tried.
    links: tuple[tuple[str, int, str], ...] = ()  # A control, the joint that it follows, and how: see `Link.mode`.
    readers: tuple[tuple[int, str], ...] = ()  # A joint, and the bone that shows its pose best.
    small: tuple[tuple[str, str], ...] = ()  # A bone of a finger, toe, lid or brow, and a control that turns it.
    parts: tuple[tuple[str, int], ...] = ()  # Each control of the body, and its `Part`.
    stuck: tuple[str, ...] = ()  # The keys of `STUCK` for what does not follow.

    def to_text(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    @lru_cache(maxsize=64)
    def from_text(cls, text: str) -> "Wiring":
        return cls(**{name: _frozen(value) for name, value in json.loads(text).items()})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


_ARMS = tuple(f"{part}_{side}" for part in ("clavicle", "upper_arm", "forearm", "hand") for side in "lr")
_LEGS = tuple(f"{part}_{side}" for part in ("thigh", "shin", "foot") for side in "lr")
# By the role at which a part starts: what to call it, what is left alone with it, and the roles that are then left out.
STUCK = {
    "upper_arm_l": ("The left arm does", "both arms are", _ARMS),
    "upper_arm_r": ("The right arm does", "both arms are", _ARMS),
    "clavicle_l": ("The left clavicle does", "it is", ("clavicle_l",)),
    "clavicle_r": ("The right clavicle does", "it is", ("clavicle_r",)),
    "thigh_l": ("The left leg does", "both legs are", _LEGS),
    "thigh_r": ("The right leg does", "both legs are", _LEGS),
    "eye_l": ("The eyes do", "they are", ("eye_l", "eye_r")),
    "head": ("The head does", "it is", ("neck",)),
    "neck": ("The neck does", "it is", ("neck",)),
    "chest": ("The spine does", "it is", ("spine", "chest")),
    "hips": ("The hips do", "the hips and legs are", _LEGS),
}
