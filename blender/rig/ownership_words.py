"""Says which parts of an agent are the user's, and why."""

from typing import Any

from ...motion.body.parts import Part
from .fitting.drive import ARM_PARTS, Drive, drive_of

_NAMES = {Part.LEGS: "legs", Part.SPINE: "spine", Part.ARM_L: "left arm", Part.ARM_R: "right arm"}


def ownership_lines(obj: Any) -> list[str]:
    """One for each reason, as things stood when the agent was last rigged."""
    drive, by_reason = drive_of(obj), dict[str, list[Part]]()
    for part, reason in drive.reasons:
        by_reason.setdefault(reason, []).append(part)
    return [f"{_subject(parts)} yours{_cause(drive, parts, reason)}." for reason, parts in by_reason.items()]


def _cause(drive: Drive, parts: list[Part], reason: str) -> str:
    return f" while {reason} plays" if set(parts) <= set(drive.timed) else f", because of {reason}"


def _subject(parts: list[Part]) -> str:
    if len(parts) == len(Part):
        return "The whole body is"
    names = [_NAMES[part] for part in parts]
    if set(ARM_PARTS) <= set(parts):
        names[-2:] = ["arms"]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    return f"The {listed} {'are' if len(parts) > 1 or Part.LEGS in parts else 'is'}"
