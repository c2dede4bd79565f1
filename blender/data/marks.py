"""The custom properties of the overlays that `migration` shares with them."""

# Stamps overlay data. Its value is the format, and an object's stands for all that it carries.
OVERLAY_STAMP = "ava_overlay"
# On an object with overlays that we never draw into again: a replay's, or the user's duplicate of a scene's.
IS_FIXED = "ava_is_fixed"
# Where a scene keeps `ava_overlays.in_renders`: in a custom property, which a driver can read without the extension.
IN_RENDERS = "ava_in_renders"
