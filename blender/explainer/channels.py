"""Finds room for a strip in the edit."""

import itertools
from typing import Any

from ..data.sequencer import frames_of, strips_of

# We use only the channels below this, which is half of the sequencer's.
OURS_END = 64


def busy_channels(edit: Any, frames: range, but: Any = None) -> set[int]:
    others = (one for one in strips_of(edit) if one != but)
    return {one.channel for one in others if frames_of(one).start < frames.stop and frames.start < frames_of(one).stop}


def free_channel(edit: Any, strip: Any, frames: range, lowest: int) -> int:
    busy = busy_channels(edit, frames, but=strip)
    return next(channel for channel in itertools.count(lowest) if channel not in busy)
