"""The explainer in Blender: an edit in the sequencer, which films copies of the user's scene."""

from .edit import ExplainerOptions, make_edit
from .following import register, unregister
from .ownership import remove_explainer
from .render import render_explainer, update_edit
from .scenes import edit_of, explainers_of, is_copy_of_an_edit, source_of

__all__ = [
    "ExplainerOptions",
    "edit_of",
    "explainers_of",
    "is_copy_of_an_edit",
    "make_edit",
    "register",
    "remove_explainer",
    "render_explainer",
    "source_of",
    "unregister",
    "update_edit",
]
