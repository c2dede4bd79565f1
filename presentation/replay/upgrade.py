"""Brings the arrays of a take that format 2 stored to the present format."""

from typing import Any

import numpy as np

from ...motion.requests.knowledge import WAY_CORNERS
from ...simulation.limits import MOST_FILTERS

Arrays = dict[str, Any]


def upgraded(arrays: Arrays) -> Arrays:
    """What it did not record stays unknown: where the eyes met, its ways, the predictor, most filters' names."""
    if ".gaze" in arrays:
        return arrays
    agents = len(arrays[".facts.identity"])
    unnamed = np.full((agents, MOST_FILTERS + 1), "a filter")
    is_occlusion = np.arange(MOST_FILTERS + 1) == arrays[".facts.hidden_verdict"][:, None]
    added = {
        ".gaze": np.full_like(arrays[".records.eye"], np.nan),
        ".facts.vision_filters": np.where(is_occlusion, "occlusion", unnamed),
        ".facts.hearing_filters": unnamed,
        ".facts.predictor": np.full(agents, ""),
        ".records.way": np.full((*arrays[".records.focus"].shape, WAY_CORNERS, 3), np.nan, np.float32),
        ".seen_floor.agent": np.zeros(0, int),
        ".seen_floor.centre": np.zeros((0, 3), np.float32),
        ".seen_floor.side": np.zeros(0, np.float32),
        ".seen_floor.time": np.zeros(0),
        ".seen_floor.is_bordered": np.zeros(0, bool),
    }
    return arrays | added
