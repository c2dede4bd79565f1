"""The explainer in Blender: an edit in the sequencer, which films copies of the user's scene."""

from .edit import ExplainerOptions, make_edit
from .render import render_explainer
from .scenes import edit_of, remove_explainer, source_of

__all__ = ["ExplainerOptions", "edit_of", "make_edit", "remove_explainer", "render_explainer", "source_of"]
