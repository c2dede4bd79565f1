"""Walking among obstacles."""

from .settings import WalkSettings
from .walk import Walk

__all__ = ["Walk", "WalkSettings"]
