"""What a match's data says of one shot, as it is kept with the staged shot and in a stored take."""

import json
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from .referee import Outcome

SAVED = "Saved"
SAVED_TO_POST = "Saved To Post"
SAVED_OFF_TARGET = "Saved Off Target"
SAVES = (SAVED, SAVED_TO_POST, SAVED_OFF_TARGET)
BLOCKED = "Blocked"
GOAL = "Goal"
POST = "Post"
OFF_TARGET = "Off T"
WAYWARD = "Wayward"
OUTCOMES = (GOAL, *SAVES, BLOCKED, POST, OFF_TARGET, WAYWARD)
BALL_PLACES = "the ball's start and end"
PLAYER_PLACES = "the players' places"


@dataclass(frozen=True)
class Person:
    """What the data does not say is empty, or None."""

    name: str = ""
    team: str = ""
    number: int | None = None  # On his shirt.
    position: str = ""
    role: str = ""  # "shooter", "passer", "keeper" or "blocker", who may only have deflected it.
    attacks: bool = False
    identity: int | None = None  # Of the agent that plays him.


@dataclass(frozen=True)
class ShotRecord:
    """The names of its fields are a stored format: add to them, with a default, and change none."""

    outcome: str  # In the data's words, with a capital to each: "Goal", "Saved To Post", "Off T".
    kind: str = ""  # Such as "Open Play", "Free Kick", "Corner" or "Penalty".
    body_part: str = ""
    technique: str = ""
    is_deflected: bool = False
    minute: int | None = None  # Whole minutes played, so 3 is the 4th minute.
    team: str = ""  # The shooter's.
    opponents: str = ""
    people: tuple[Person, ...] = ()
    source: str = ""  # Whom to credit for the data.
    recorded: tuple[str, ...] = ()  # Short phrases: what is staged as the data has it.
    searched: tuple[str, ...] = ()  # And what the data does not say.
    places: tuple[float, ...] = ()  # Of its start, its aim and its people as they were staged, three numbers each.

    def with_moved(self, ball: bool, players: bool) -> "ShotRecord":
        """What has been moved by hand counts as simulated."""
        moved = [one for one in (BALL_PLACES,) * ball + (PLAYER_PLACES,) * players if one in self.recorded]
        kept = tuple(one for one in self.recorded if one not in moved)
        return replace(self, recorded=kept, searched=(*(f"{one} (moved by hand)" for one in moved), *self.searched))

    def person(self, role: str) -> Person | None:
        return next((one for one in self.people if one.role == role), None)

    def is_ended_by(self, outcome: int, woodwork: bool, toucher: int | None) -> bool:
        """Whether a shot that ends so is this one. `toucher` is the identity of the first agent that it met."""
        role = next((one.role for one in self.people if toucher is not None and one.identity == toucher), "")
        return self.agrees_with(outcome, woodwork, role)

    def agrees_with(self, outcome: int, woodwork: bool, role: str) -> bool:
        """Likewise by the role of whoever it met."""
        if self.outcome == GOAL or outcome == Outcome.GOAL:
            return self.outcome == GOAL and outcome == Outcome.GOAL
        if self.outcome in SAVES:
            return role == "keeper" and outcome != Outcome.WIDE and (woodwork or self.outcome != SAVED_TO_POST)
        if self.outcome == BLOCKED:
            return outcome == Outcome.PARRY and role != "keeper"
        return outcome == Outcome.WIDE and woodwork == (self.outcome == POST)

    def to_text(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_text(cls, text: str) -> "ShotRecord":
        values = _known(cls, json.loads(text))
        values["people"] = [Person(**_known(Person, one)) for one in values.get("people", ())]
        plain: dict[str, Any] = {name: tuple(one) if isinstance(one, list) else one for name, one in values.items()}
        return cls(**plain)


def _known(kind: Any, values: dict[str, Any]) -> dict[str, Any]:
    """A later release may store more."""
    return {field.name: values[field.name] for field in fields(kind) if field.name in values}
