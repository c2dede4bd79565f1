"""The frames that a bake covers, and the part of them that is baked anew."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from bpy.types import Scene

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ...basics.geometry import smoothstep
from .units import frames_per_second

# Seconds in which a part blends in from the rest, and out again. A short part spends a third of its length on each.
_BLEND = 0.25


@dataclass(frozen=True)
class Span:
    whole: range
    first: int
    last: int
    blend: int  # Frames.
    # Whether something is kept before the part, and after it. An earlier bake may reach outside the whole.
    blends_in: bool
    blends_out: bool

    @property
    def is_whole(self) -> bool:
        return not (self.blends_in or self.blends_out)

    @property
    def rows(self) -> slice:
        """Where the part lies among the whole's frames."""
        return slice(self.whole.index(self.first), self.whole.index(self.last) + 1)

    def weights(self, frames: Floats | range) -> Floats:
        """The share of the new bake. It is 0 on the part's own ends, except where nothing is kept beyond them."""
        frames = np.asarray(frames, float)
        rise = (frames - self.first) / self.blend if self.blends_in else np.ones(len(frames))
        fall = (self.last - frames) / self.blend if self.blends_out else np.ones(len(frames))
        return smoothstep(np.minimum(rise, fall))


def played_frames(scene: Scene) -> range:
    """The frame range, and whatever a preview range plays after its end."""
    last = max(scene.frame_end, scene.frame_preview_end) if scene.use_preview_range else scene.frame_end
    return range(scene.frame_start, last + 1)


def span_of(scene: Scene, frames: Iterable[int] | None, kept: range) -> Span:
    """From the first of `frames` to the last, with the rest of the frames `kept`; or all that plays."""
    whole = played_frames(scene)
    first, last = (whole[0], whole[-1]) if frames is None else _ends(frames)
    if first >= last:
        raise AvaError(f"The frames to bake, {first} to {last}, are too few. Make the last later than the first.")
    if first not in whole or last not in whole:
        raise AvaError(
            f"The frames to bake, {first} to {last}, are not all in the scene's range, {whole[0]} to {whole[-1]}. "
            "Choose frames inside it, or widen it."
        )
    blend = max(min(round(_BLEND * frames_per_second(scene)), (last - first) // 3), 1)
    return Span(whole, first, last, blend, first > kept[0], last < kept[-1])


def _ends(frames: Any) -> tuple[int, int]:
    listed = frames if isinstance(frames, range) else list(frames) if isinstance(frames, Iterable) else []
    ends = (*listed[:1], *listed[-1:])
    if not ends or not all(isinstance(one, Integral) and not isinstance(one, bool) for one in ends):
        raise AvaError(f"{frames!r} names no frames. Pass whole numbers, such as (10, 40) or range(10, 41).")
    return int(listed[0]), int(listed[-1])
