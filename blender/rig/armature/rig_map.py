"""Which bone plays which part."""

from dataclasses import dataclass, field

from ....motion.body.skeleton import Joint
from .wiring import Wiring

Direction = tuple[float, float, float]

SIDE_NAMES = ("l", "r")
JOINT_ROLES = tuple(joint.name.lower() for joint in Joint)
ROLES = (*JOINT_ROLES, "lid_l", "lid_r")
ARM = ("upper_arm", "forearm", "hand")
LEG = ("thigh", "shin", "foot")


@dataclass(frozen=True)
class Axes:
    """In the armature's space."""

    world_up: Direction
    forward: Direction | None = None  # The user's word, as is the next.
    up: Direction | None = None


@dataclass(frozen=True)
class Doubt:
    role: str  # Or "forward" or "up". Correcting this settles the doubt.
    text: str


@dataclass(frozen=True)
class RigMap:
    """A plain object has no bones at all: it is its own head."""

    bones: tuple[str, ...]  # One name for each of ROLES, empty where the rig lacks the part.
    forward: Direction  # At rest, in the object's space.
    up: Direction
    doubts: tuple[Doubt, ...] = ()
    is_control_rig: bool = False  # Its bones carry the skin, and its controls are found by trying them.
    wiring: Wiring = field(default_factory=Wiring)

    def __getitem__(self, role: str) -> str:
        return self.bones[ROLES.index(role)]

    @property
    def has_arms(self) -> bool:
        return self._has_pair(ARM)

    @property
    def has_legs(self) -> bool:
        return self._has_pair(LEG) and bool(self["hips"])

    @property
    def summary(self) -> str:
        if not self["head"]:
            return "The object itself is the head."
        has = {"spine": self["chest"] or self["spine"], "neck": self["neck"], "eyes": self["eye_l"] or self["eye_r"]}
        parts = has | {"arms": self.has_arms, "legs": self.has_legs}
        found = ", ".join(["head", *(name for name, present in parts.items() if present)])
        lacking = ", ".join(name for name, present in parts.items() if not present)
        return f"Found: {found}." + f" Not found: {lacking}." * bool(lacking)

    def _has_pair(self, limb: tuple[str, ...]) -> bool:
        """A limb may end without a bone for its hand or foot."""
        return all(self[f"{part}_{side}"] for part in limb[:2] for side in SIDE_NAMES)


def label_of(role: str) -> str:
    """For example "Left upper arm"."""
    part, _, side = role.rpartition("_")
    words = f"{'left' if side == 'l' else 'right'} {part}" if side in SIDE_NAMES else role
    return words.replace("_", " ").capitalize()


def other_side(role: str) -> str:
    return role[:-1] + {"_l": "r", "_r": "l"}.get(role[-2:], role[-1])
