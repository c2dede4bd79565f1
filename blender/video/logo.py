"""A channel's logo, as a strip in the top right corner."""

from typing import Any

import numpy as np

from ...presentation.explainer.page import Page
from ..data.sequencer import TIMING, strips_of
from ..overlays.channels import logo_size


def add_logo(edit: Any, path: str, page: Page, channel: int, frames: range) -> None:
    size = np.array(logo_size(path))
    box = page.logo_box(size) * page.scale
    strip = strips_of(edit).new_image("Logo", path, channel, frames.start, fit_method="ORIGINAL")
    setattr(strip, TIMING.end, frames.stop)
    strip.blend_type, transform = "ALPHA_OVER", strip.transform
    transform.scale_x, transform.scale_y = ((box[1] - box[0]) / size).tolist()
    transform.offset_x, transform.offset_y = box.mean(axis=0).tolist()
