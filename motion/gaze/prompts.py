"""All that moves the gaze from within, renewed at every thought."""

from dataclasses import dataclass

from ...basics.arrays import Bools, Floats
from ...perception.attention.focus import Focus
from ...perception.attention.reflexes import Alarm
from ...perception.senses.self_knowledge import SelfKnowledge
from ..requests.speech import Speech


@dataclass(frozen=True)
class Prompts:
    focus: Focus
    own: SelfKnowledge
    expected: Floats  # (A, 3) Where a hidden focus should reappear, or NaN.
    followed: Floats  # (A, 3) Where someone else is looking, or NaN.
    alarm: Alarm
    listening: Bools  # (A,)
    turn_at: Floats  # (A,) When the one it listens to took the turn.
    paused_at: Floats  # (A,) When that one last paused.
    speech: Speech | None
