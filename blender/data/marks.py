"""The custom properties by which the overlays' data is known."""

from typing import TypeVar

from bpy.types import ID

from ...files.formats import FORMATS

# Stamps overlay data. Its value is the format, and an object's stands for all that it carries.
OVERLAY_STAMP = "ava_overlay"
# On an object with overlays that we never draw into again: a replay's, or the user's duplicate of a scene's.
IS_FIXED = "ava_is_fixed"
# Where a scene keeps `ava_overlays.in_renders`: in a custom property, which a driver can read without the extension.
IN_RENDERS = "ava_in_renders"


Data = TypeVar("Data", bound=ID)


def is_overlay(data: ID) -> bool:
    return data.get(OVERLAY_STAMP) is not None


def marked(data: Data) -> Data:
    data[OVERLAY_STAMP] = FORMATS["blend"]
    return data
