"""The name of everything that rigging adds to a file, and the stamp that marks it as ours."""

from typing import Any

COLLECTION = "AVA Rigs"
BAKE_TRACK = "AVA Bake"
ROTATION = "AVA Rotation"
LOCATION = "AVA Location"
FLEX = "AVA Flex"
CONSTRAINTS = (ROTATION, LOCATION, FLEX)

# Custom properties of generated data.
PART = "ava_rig_part"
OWNER = "ava_rig_owner"
# What it was built for.
PLAN = "ava_rig_plan"
# The kinds of part.
HELPER = "helper"
GAZE_TARGET = "gaze target"
SPACE = "space"


def target_part(role: str) -> str:
    return f"{role} target"


def sensor_part(role: str) -> str:
    return f"{role} sensor"


def object_name(owner: Any, part: str) -> str:
    return f"AVA {owner.name} {part}"


def data_name(part: str) -> str:
    return f"AVA {part}"


def bake_name(owner: Any) -> str:
    return f"{owner.name} {BAKE_TRACK}"


def is_generated(data: Any) -> bool:
    """Whether rigging made this object, collection, armature or mesh."""
    return PART in data
