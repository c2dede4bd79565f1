"""Brings the arrays of a take that format 2 stored to the present format."""

from typing import Any

import numpy as np

from ...simulation.limits import MOST_FILTERS

Arrays = dict[str, Any]


def upgraded(arrays: Arrays) -> Arrays:
    """What it did not record stays unknown: where the eyes met, the predictor, and the names of most filters."""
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
    }
    return arrays | added
