"""The goalkeeper's whole-body motion."""

from .keeper import make_keeper
from .settings import Cues, Goals, KeeperSettings

__all__ = ["Cues", "Goals", "KeeperSettings", "make_keeper"]
