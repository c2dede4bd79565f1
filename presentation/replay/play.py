"""What became of a take's shots, and the knocks that can be heard in it."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK, TICKS_PER_SECOND
from ...basics.geometry import length
from ...football.goal_frame import GoalFrames
from ...football.keep_goal.briefing import Goals
from ...football.match import Match
from ...football.net import stretch_of
from ...football.pitch import Pitch
from ...football.referee import Referee
from ...football.shots import Shots
from ...simulation.physics.contact import HAND_PARTS, PART_NAMES
from ...simulation.physics.obstacles import GROUND, HARD, SOFT
from ...simulation.take.take import Take

# A touch that closes more slowly than this, in m/s, makes no sound.
_SILENT = 1.0


class Knock(IntEnum):
    KICK = 0
    GLOVES = 1
    BODY = 2
    GROUND = 3
    POST = 4
    NET = 5
    WHISTLE = 6


_KNOCK_ON = {GROUND: Knock.GROUND, HARD: Knock.POST, SOFT: Knock.NET}


@dataclass(frozen=True)
class Knocks:
    """In order of time."""

    time: Floats  # (n,)
    kind: Ints  # (n,) A `Knock`.
    speed: Floats  # (n,)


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


def shots_of(take: Take) -> tuple[PlayedShots, Goals]:
    """Those that have been played, and the goals that they are aimed at."""
    referee, goals = _referee_of(take)
    shots, results = referee.shots, referee.results
    columns = shots.time, shots.arrival_time, results.settled_at, shots.stimulus, shots.goal, shots.kicker
    played = (results.astray == 0) & (shots.time < take.simulation.time)
    return (
        PlayedShots(*(column[played] for column in (*columns, results.outcome, results.woodwork))),
        Goals(goals.centre, goals.facing, goals.width, goals.height),
    )


def knocks_of(take: Take, track: Floats) -> Knocks:
    """`track` (ticks, S, 3) has the stimuli's true positions."""

    def speed_before(time: float, stimulus: int) -> float:
        tick = int(np.clip(time * TICKS_PER_SECOND, 1, len(track) - 1))
        return float(length(track[tick, stimulus] - track[tick - 1, stimulus])) / TICK

    knocks = [(time, _KNOCK_ON[surface], speed) for time, surface, speed in take.bounces]
    for event in take.events:
        if event.kind == "contact" and take.setup.stimuli.owner[event.stimulus] < 0:
            kind = Knock.GLOVES if event.detail in PART_NAMES[:HAND_PARTS] else Knock.BODY
            knocks.append((event.time, kind, speed_before(event.time, event.stimulus)))
    referee, goals = _referee_of(take)
    shots = referee.shots
    for shot in np.flatnonzero(referee.results.astray == 0):
        knocks.append((shots.time[shot], Knock.KICK, float(length(shots.velocity[shot]))))
    knocks += [(time, Knock.WHISTLE, np.inf) for time in shots.whistle_times()]
    world = take.simulation.world
    if isinstance(world.game, Match) and world.props:
        for entered, prop, goal in world.game.nets.changes:
            stimulus, tick = world.props.state.stimulus[prop], round(entered * TICKS_PER_SECOND)
            path = track[tick : tick + TICKS_PER_SECOND, stimulus]
            if (
                goal >= 0
                and (bulging := stretch_of(goals, goal, path, world.props.state.radius[prop]).any(axis=1)).any()
            ):
                time = entered + bulging.argmax() * TICK
                knocks.append((time, Knock.NET, speed_before(time - TICK, stimulus)))
    heard = sorted(one for one in knocks if 0 <= one[0] <= take.simulation.time and one[2] > _SILENT)
    times, kinds, speeds = np.array(heard).reshape(-1, 3).T
    return Knocks(times, kinds.astype(int), speeds)


def _referee_of(take: Take) -> tuple[Referee, GoalFrames]:
    game, pitch = take.simulation.world.game, take.setup.pitch
    goals = pitch.goals if isinstance(pitch, Pitch) else GoalFrames.regulation(0)
    return (game.referee if isinstance(game, Match) else Referee(Shots.none(), goals)), goals
