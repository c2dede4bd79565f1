"""A real shot, told with the data's names. The words never say more of real people than the data and the take do."""

import math
from dataclasses import dataclass
from functools import cached_property

from ...basics.geometry import closest_on_segment, length
from ...football.referee import Outcome
from ...football.shot_record import BLOCKED, GOAL, POST, SAVES, Person
from ...simulation.take.events import Event
from ..explainer.episodes import Billing, Kind, Moment
from ..explainer.phrases import Phrases, capitalised
from ..overlays.names import short_name
from .attempts import KickAttempt, at_kick, is_over, limit_of
from .kicks import Kick
from .tables import RealShot

_LONGEST_NAME = 40
# No pronouns, since the data does not say whether it is a men's match.
_PHRASES = Phrases(
    sees="{Who} sees the ball {how}, {when}",
    sees_chip="Sees",
    out_of_view="The ball is out of {who}'s view for {lasting}",
    hidden="The ball is hidden{by} for {lasting}",
    guesses="{Who} guesses {when}, and goes the {which} way",
    unsighted="before seeing the ball move",
    judges="{Who} commits, and reads the flight to within {gap}",
    expects="{Who} commits, expecting the ball {gap} {way}",
    aside="further to the keeper's",
    touches="{Who} gets the {part} to the ball, {when}",
    blocks="{Other} blocks the shot, {when}",
    short="{Who} is {gap} short",
    beaten="The ball passes {gap} from {who}",
    beaten_chip="Past",
    guessed_right="the early guess paid off",
    never_saw="{who} never saw the ball coming",
    lost_sight="losing sight of the ball cost {lasting}",
)
# By the data's technique, or else its body part or its kind.
_VERBS = {
    "Diving Header": "dives to head the ball",
    "Head": "heads the ball",
    "Overhead Kick": "tries an overhead kick",
    "Volley": "volleys",
    "Half Volley": "hits a half volley",
    "Lob": "lobs the ball",
    "Backheel": "backheels the ball",
    "Penalty": "takes the penalty",
    "Free Kick": "takes the free kick",
    "Corner": "takes the corner",
}
# By the data's outcome: a word for it, and what the shot did.
_VERDICTS = {
    GOAL: ("Goal", "was a goal"),
    BLOCKED: ("Blocked", "was blocked"),
    POST: ("Woodwork", "hit the woodwork"),
    **dict.fromkeys(SAVES, ("Saved", "was saved")),
}
_MISS = "Off target", "missed the target"
_UNNAMED = {"shooter": "the shooter", "passer": "the passer", "keeper": "the keeper"}
_MADE_UP = "kits and looks"
# From the middle of a limb or a trunk to the line of sight.
_IN_THE_WAY_METRES = 0.4


@dataclass(frozen=True)
class RealAttempt(KickAttempt):
    shot: RealShot

    phrases = _PHRASES

    @property
    def beginning(self) -> str:  # type: ignore[override]
        return "the header" if self.shot.record.body_part == "Head" else "the kick"

    def called(self, name: str) -> str:
        facts = self.take.facts
        identities = facts.identity[facts.names == name].tolist()
        person = next((one for one in self.shot.record.people if one.identity in identities), None)
        return _name_of(person) if person else super().called(name)

    def in_the_way(self, time: float) -> str | None:
        record, facts = self.take.record_at(time), self.take.facts
        nearest = closest_on_segment(record.points, record.eye[self.agent], self.truth_at(time))
        gaps = length(record.points - nearest).min(axis=1)
        gaps[self.agent] = math.inf
        return str(facts.names[gaps.argmin()]) if gaps.min() < _IN_THE_WAY_METRES else None

    @cached_property
    def block(self) -> Event | None:
        is_stopped = self.kick.outcome != Outcome.GOAL and not self.contact
        is_deflection = self.shot.record.is_deflected and self.shot.record.outcome != BLOCKED
        return next(iter(self.kick.touches), None) if is_stopped and not is_deflection else None

    @property
    def _is_at_goal(self) -> bool:
        """Whatever its aim."""
        return self.kick.goal >= 0

    @property
    def opening(self) -> Moment:
        record = self.shot.record
        verb = next(filter(None, map(_VERBS.get, (record.technique, record.body_part, record.kind))), "shoots")
        pace = self.pace(0.0).replace(" away, at ", ", at about ")
        chip = "Header" if record.body_part == "Head" else "Shot"
        return Moment(self.start, Kind.STARTS, chip, f"{self._shooter_opens} {verb} from {pace}")

    @property
    def asides(self) -> list[Moment]:
        touches = [one for one in self.kick.touches[:1] if one.agent != self.agent and one != self.block]
        return [
            Moment(one.time, Kind.DEFLECTED, "Deflection", f"The shot comes off {self.name_of(one.agent)}")
            for one in touches
        ]

    @property
    def verdict(self) -> str:
        if self.shot.ends_as_recorded:
            return _VERDICTS.get(self.shot.record.outcome, _MISS)[0]
        return _MISS[0] if (verdict := super().verdict) == "No goal" and not self.contact else verdict

    @property
    def outer_cause(self) -> str | None:
        if self.verdict == _MISS[0]:
            return "the deflection took the ball wide" if self.asides else "the keeper had no save to make"
        if self.verdict == "Goal" and self.asides and not self.contact:
            return f"the deflection took the ball past {self.name_of(self.agent)}"
        return super().outer_cause

    def summing_up(self, cause: str) -> str:
        if self.shot.ends_as_recorded:
            return super().summing_up(cause)
        return f"{self.verdict}, in this simulation only. The real shot {self._real_ending}"

    @property
    def is_side_issue(self) -> bool:
        return False

    @property
    def billing(self) -> Billing:
        record, shots = self.shot.record, self.kick.tables.shots
        minute = "" if record.minute is None else f", {record.minute + 1}\u2032"
        teams = " v ".join(short_name(team, _LONGEST_NAME) for team in (record.team, record.opponents) if team)
        source = short_name(record.source, 2 * _LONGEST_NAME)
        notice = "Simulation from match data" + f". Data: {source}" * bool(source)
        recorded = [("Recorded", record.recorded)]
        if not self.shot.ends_as_recorded:
            notice = f"Not the real shot, which {self._real_ending}. {notice}"
            recorded = [
                ("Not the real shot", (f"the real shot {self._real_ending}", "and this simulation ends otherwise"))
            ]
        small_print = [*recorded, ("Simulated", (*record.searched, _MADE_UP)), ("Data", (source,) * bool(source))]
        return Billing(
            subject="What if? " * (not self.shot.ends_as_recorded) + self._shooter_opens + minute,
            occasion=teams,
            notice=notice,
            small_print=tuple(one for one in small_print if one[1]),
            begins=float(shots.time[shots.stimulus == self.stimulus].min()),
            names={agent: self.name_of(agent) for agent in (self.kick.kicker, self.agent) if agent >= 0},
        )

    @property
    def _shooter_opens(self) -> str:
        """As the first words of a sentence."""
        return capitalised(_name_of(self.shot.record.person("shooter") or Person(role="shooter")))

    @property
    def _real_ending(self) -> str:
        return _VERDICTS.get(self.shot.record.outcome, _MISS)[1]


def at_real_shot(kick: Kick, shot: RealShot) -> RealAttempt | None:
    """It is the keeper's attempt, if the data has one."""
    keeper, identities = shot.record.person("keeper"), kick.take.facts.identity.tolist()
    if keeper and keeper.identity in identities:
        agent = identities.index(keeper.identity) if is_over(kick) else None
    else:
        agent = attempt.agent if (attempt := at_kick(kick)) else None
    return (
        None if agent is None else RealAttempt(kick.take, agent, kick.stimulus, kick.time, limit_of(kick), kick, shot)
    )


def _name_of(person: Person) -> str:
    stand_in = _UNNAMED.get(person.role, "an attacker" if person.attacks else "a defender")
    return short_name(person.name, _LONGEST_NAME).strip() or stand_in
