"""Everything that touches a character's rig: finding its parts, driving them, baking them and letting them go."""

from . import overrides
from .armature.names import is_generated
from .armature.rig_map import RigMap
from .controls.try_out import tried
from .fitting import properties
from .fitting.properties import detect, forget_corrections
from .lifecycle import go_live, is_baked, repair, set_up, tear_down
from .posing import hand_over
from .rig_batch import RigBatch
from .skin import skins_of

__all__ = [
    "RigBatch",
    "RigMap",
    "detect",
    "forget_corrections",
    "go_live",
    "hand_over",
    "is_baked",
    "is_generated",
    "register",
    "repair",
    "set_up",
    "skins_of",
    "tear_down",
    "tried",
    "unregister",
]  # fmt: skip


def register() -> None:
    properties.register()
    overrides.register()


def unregister() -> None:
    overrides.unregister()
    properties.unregister()
