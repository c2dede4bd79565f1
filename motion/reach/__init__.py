"""Reaching and catching, after Yeo et al. (2012): a sharpening belief drives overlapping smooth submovements."""

from .reach import Reach
from .settings import ReachSettings

__all__ = ["Reach", "ReachSettings"]
