"""What a stored take keeps of its shots. The names of these fields are a stored format: change none."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK, TICKS_PER_SECOND
from ...basics.geometry import length
from ...football.goal_frame import GoalFrames
from ...football.keep_goal.briefing import Goals
from ...football.match import Match
from ...football.net import stretch_of
from ...football.pitch import Pitch
from ...football.referee import Outcome, Referee
from ...football.shot_record import ShotRecord
from ...football.shots import Shots
from ...simulation.physics.contact import PART_NAMES
from ...simulation.take.take import Take
from ..replay.knocks import Knock, speed_before
from ..replay.stored import EventColumns, Report, StoredTake, flattened, gathered

_RECORDS = ".records"


@dataclass(frozen=True)
class PlayedShots:
    time: Floats  # (n,) Of the kick.
    arrival_time: Floats  # (n,) At its aim, if nothing is in the way.
    settled_at: Floats  # (n,) Or inf.
    stimulus: Ints  # (n,)
    goal: Ints  # (n,) Or -1.
    kicker: Ints  # (n,) An agent, or negative.
    outcome: Ints  # (n,) See `football.referee`.
    woodwork: Bools  # (n,)


@dataclass(frozen=True)
class ShotEnds:
    """Of every shot, in the order of the kicks. Until one is settled, its outcome is how things stand."""

    time: Floats  # (n,) Of the kick.
    lands_at: Floats  # (n,) When its flight would be over.
    is_settled: Bools  # (n,)
    is_pass: Bools  # (n,) Another shot plays its ball on.
    stimulus: Ints  # (n,)
    outcome: Ints  # (n,)
    woodwork: Bools  # (n,)
    contact_time: Floats  # (n,) Of the first touch by an agent, or inf.
    agent: Ints  # (n,) Who made it, or -1.
    part: Ints  # (n,) With which of `PART_NAMES`, or -1.

    @classmethod
    def of(cls, take: Take) -> "ShotEnds":
        referee = _referee_of(take)[0]
        shots, ends = referee.shots, referee.results
        is_pass = np.isin(np.arange(len(shots.time)), shots.previous()[shots.chained])
        flight = shots.time, shots.time + shots.flight_time, ends.settled, is_pass, shots.stimulus
        return cls(*flight, ends.outcome, ends.woodwork, ends.contact_time, ends.agent, ends.part)

    def is_as_recorded(self, row: int, record: ShotRecord, identities: Ints) -> bool:
        toucher = int(identities[self.agent[row]]) if self.agent[row] >= 0 else None
        return record.is_ended_by(self.outcome[row], bool(self.woodwork[row]), toucher)


@dataclass(frozen=True)
class ShotTables:
    shots: PlayedShots
    goals: Goals  # Those that the shots are aimed at.
    ends: ShotEnds

    @classmethod
    def of(cls, take: Take) -> "ShotTables":
        referee, goals = _referee_of(take)
        shots, results = referee.shots, referee.results
        columns = shots.time, shots.arrival_time, results.settled_at, shots.stimulus, shots.goal, shots.kicker
        played = (results.astray == 0) & (shots.time < take.simulation.time)
        return cls(
            PlayedShots(*(column[played] for column in (*columns, results.outcome, results.woodwork))),
            Goals(goals.centre, goals.facing, goals.width, goals.height),
            ShotEnds.of(take),
        )

    @classmethod
    def stored_in(cls, take: StoredTake) -> "ShotTables":
        arrays = dict(take.game)
        shots, goals = gathered(PlayedShots, arrays, ".shots"), gathered(Goals, arrays, ".goals")
        ends = gathered(ShotEnds, arrays, ".ends") if arrays else _format_2_ends(shots, take.event_columns)
        return cls(shots, goals, ends)


@dataclass(frozen=True)
class RealShot:
    """An imported shot, as a take has played it."""

    record: ShotRecord
    time: float  # Of the kick, which with the ball finds its row in the tables.
    stimulus: int
    ends_as_recorded: bool  # If not, the take must never be passed off as that shot.


def real_shots_in(take: StoredTake) -> list[RealShot]:
    ends, shots = ShotTables.stored_in(take).ends, []
    for row, text in enumerate(take.game.get(_RECORDS, ())):
        if text:
            record = ShotRecord.from_text(text)
            is_over = bool(ends.is_settled[row] or ends.lands_at[row] < take.duration)
            is_true = is_over and ends.is_as_recorded(row, record, take.facts.identity)
            shots.append(RealShot(record, float(ends.time[row]), int(ends.stimulus[row]), bool(is_true)))
    return shots


def report_of(take: Take, track: Floats) -> Report:
    """With the kicks, the whistles and the ball in the net."""
    (referee, goals), world = _referee_of(take), take.simulation.world
    shots, played = referee.shots, np.flatnonzero(referee.results.astray == 0)
    knocks = [(shots.time[shot], Knock.KICK, float(length(shots.velocity[shot]))) for shot in played]
    knocks += [(time, Knock.WHISTLE, np.inf) for time in shots.whistle_times()]
    if isinstance(world.game, Match) and world.props:
        for entered, prop, goal in (change for change in world.game.nets.changes if change[2] >= 0):
            stimulus, tick = world.props.state.stimulus[prop], round(entered * TICKS_PER_SECOND)
            path = track[tick : tick + TICKS_PER_SECOND, stimulus]
            if (bulging := stretch_of(goals, goal, path, world.props.state.radius[prop]).any(axis=1)).any():
                time = entered + bulging.argmax() * TICK
                knocks.append((time, Knock.NET, speed_before(track, time - TICK, stimulus)))
    records = take.setup.pitch.records if isinstance(take.setup.pitch, Pitch) else ()
    return Report(flattened(ShotTables.of(take)) | ({_RECORDS: np.array(records)} if any(records) else {}), knocks)


def _format_2_ends(shots: PlayedShots, events: EventColumns) -> ShotEnds:
    """That format stored none. The first touch of each shot is among the events."""
    count = len(shots.time)
    contact_time, agent, part = np.full(count, np.inf), np.full(count, -1), np.full(count, -1)
    for shot in range(count if len(events.time) else 0):
        is_during = (events.time > shots.time[shot]) & (events.time <= shots.settled_at[shot])
        is_touch = (events.kind == "contact") & (events.stimulus == shots.stimulus[shot])
        for row in np.flatnonzero(is_during & is_touch & (events.agent != shots.kicker[shot]))[:1]:
            contact_time[shot], agent[shot] = events.time[row], events.agent[row]
            part[shot] = PART_NAMES.index(events.detail[row])
    is_next = np.isclose(shots.time, shots.settled_at[:, None], atol=TICK)
    is_pass = (is_next & (shots.stimulus == shots.stimulus[:, None])).any(axis=1) & (shots.outcome == Outcome.WIDE)
    flight = shots.time, shots.arrival_time, np.isfinite(shots.settled_at), is_pass, shots.stimulus
    return ShotEnds(*flight, shots.outcome, shots.woodwork, contact_time, agent, part)


def _referee_of(take: Take) -> tuple[Referee, GoalFrames]:
    game, pitch = take.simulation.world.game, take.setup.pitch
    goals = pitch.goals if isinstance(pitch, Pitch) else GoalFrames.regulation(0)
    return (game.referee if isinstance(game, Match) else Referee(Shots.none(), goals)), goals
