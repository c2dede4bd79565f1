"""The goalkeeper's whole-body motion."""

from .keeper import make_keeper
from .settings import Goals, KeeperSettings

__all__ = ["Goals", "KeeperSettings", "make_keeper"]
