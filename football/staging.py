"""Searches for the ball that brings out a move from a scene's own keeper, with the touch at a given time."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, assign, concatenate, select
from ..basics.geometry import unrotate
from ..basics.progress import Work, portion
from ..motion.body.skeleton import FEET
from ..simulation.shared_start import SharedStart
from ..simulation.take.take import Take
from .keep_goal.briefing import WHISTLE_LEAD, Goals
from .launch import Kicks, solve_launch
from .moves import MOVES, draw_balls, flaws
from .pitch import Pitch
from .rehearsal import RELEASE_SECONDS, SAVE_SECONDS, Rehearsal, Saves
from .replay import KeeperCopies
from .shots import PLACE_LEAD_SECONDS, Shots

_BALLS_BY_ROUND = (32, 96, 96)
# How many of a round's best are then tried in the scene.
_CONFIRMATIONS = 3
# From the ball's being at its aim to the touch: what is tried in turn, until some touches have been seen.
_FIRST_LATE_SECONDS = (0.0, -0.03, -0.06, -0.09, -0.015)
# A keeper needs this long in a scene to find the ball, hear the whistle and get set.
LEAST_KICK_SECONDS = 1.0
# What a take loses by being less than the plainest example, and by a touch that is a whole frame off.
_NOT_PLAIN_FLAW = 2.0
_OFF_FRAME_FLAW = 1.0


@dataclass(frozen=True)
class Candidates:
    """A row for each."""

    draw: Ints  # Which of the move's balls. It is also the seed of the keeper's attempt.
    frames: Ints  # From the kick to the touch.


@dataclass(frozen=True)
class Staging:
    move: str
    keeper: int
    goal: Goals  # One row.
    radius: float  # Of the ball.
    touch: float  # The time.
    frame_seconds: float

    @property
    def end(self) -> float:
        """By when it is plain whether the move came out."""
        return self.touch + (RELEASE_SECONDS if MOVES[self.move].gives_back else SAVE_SECONDS)

    def kicks(self, take: Take, draws: Ints) -> Kicks:
        """All from one place, so that the takes are alike until the whistle."""
        setup, place = take.setup, None
        if setup.settings.keeper.holds_place[self.keeper]:
            feet = take.samples(self.touch).base.position[self.keeper, FEET].mean(axis=0)
            place = unrotate(self.goal.facing[0], feet - self.goal.centre[0])[:2]
        body = select(setup.body, np.array([self.keeper]))
        return draw_balls(self.move, draws, body, self.goal, place, self.radius, from_one_place=True)

    def candidates(self, take: Take, draws: Ints, late: Floats | float = 0.0) -> Candidates:
        """Those that are possible. The touch is expected `late` seconds after a ball is at its aim."""
        launch = solve_launch(self.kicks(take, draws))
        frames = np.rint((launch.flight_time + late) / self.frame_seconds).astype(int)
        return select(Candidates(draws, frames), np.flatnonzero(launch.possible))

    def kick_times(self, candidates: Candidates) -> Floats:
        return self.touch - candidates.frames * self.frame_seconds

    def flaws(self, take: Take, saves: Saves) -> tuple[Floats, Floats]:
        """(n,) As a move, and by how many frames the touch is late."""
        body = select(take.setup.body, np.array([self.keeper]))
        plain, loose = (flaws(self.move, saves, body, is_first) for is_first in (True, False))
        return np.minimum(plain, loose + _NOT_PLAIN_FLAW), (saves.touch - self.touch) / self.frame_seconds

    def comes_out(self, take: Take, shot: int) -> Work[bool]:
        """In the scene's own take."""
        assert isinstance(take.setup.pitch, Pitch)
        take = take.rewound(float(take.setup.pitch.shots.time[shot]))
        rehearsal = Rehearsal(take.simulation, np.array([self.keeper]), np.array([shot]), take.step)
        flaw, late = self.flaws(take, (yield from rehearsal.play(self.end)))
        return bool(np.isfinite(flaw[0]) and abs(late[0]) < 0.5)


def stage_move(staging: Staging, take: Take, shot: int, confirm: Callable[[Candidates], Work[bool]]) -> Work[bool]:
    """Offers `confirm` the best candidates, one at a time, until it takes one. Returns whether it did.

    The take has `shot` as any one of them. It has been played up to the touch.
    """
    assert isinstance(take.setup.pitch, Pitch)
    copies, first = KeeperCopies(take, staging.keeper, staging.touch), 0
    late = np.array(_FIRST_LATE_SECONDS)
    start, again = SharedStart(copies.batch), Candidates(np.zeros(0, int), np.zeros(0, int))
    lead = PLACE_LEAD_SECONDS if take.setup.pitch.shots.previous()[shot] >= 0 else WHISTLE_LEAD
    usual = staging.candidates(take, np.arange(sum(_BALLS_BY_ROUND)))
    earliest = max(float(staging.kick_times(usual).min()) - SAVE_SECONDS / 2, LEAST_KICK_SECONDS)
    yield from portion(copies.share(start, earliest - lead - staging.frame_seconds), 0.0, 0.2)
    for round_, balls in enumerate(_BALLS_BY_ROUND):
        begin, middle, end = (1 - 0.8 * 0.4**round_ * share for share in (1.0, 0.6, 0.4))
        tried = concatenate([again, staging.candidates(take, first + np.arange(balls), np.resize(late, balls))])
        tried, first = select(tried, np.flatnonzero(staging.kick_times(tried) >= earliest)), first + balls
        if not len(tried.draw):
            continue
        saves, fits = yield from portion(_play(staging, take, shot, tried, copies, start), begin, middle)
        flaw, off = staging.flaws(take, saves)
        on_time = np.where(fits & (np.abs(off) < 0.5), flaw + _OFF_FRAME_FLAW * np.abs(off), np.inf)
        for row in np.argsort(on_time, kind="stable")[: min(_CONFIRMATIONS, np.isfinite(on_time).sum())]:
            if (yield from portion(confirm(select(tried, np.array([row]))), middle, end)):
                return True
            middle = end
        # Balls that brought out the move on another frame are kicked that much sooner or later.
        mistimed = np.flatnonzero(np.isfinite(flaw) & (np.abs(off) >= 0.5))
        again = Candidates(tried.draw[mistimed], tried.frames[mistimed] + np.rint(off[mistimed]).astype(int))
        if np.isfinite(flaw).any():
            flight = solve_launch(staging.kicks(take, tried.draw)).flight_time
            late = (saves.touch - staging.kick_times(tried) - flight)[np.isfinite(flaw)]
    return False


def _play(
    staging: Staging, take: Take, shot: int, tried: Candidates, copies: KeeperCopies, start: SharedStart
) -> Work[tuple[Saves, Bools]]:
    """Also which of them leave time for the ball's other shots."""
    worlds, (setup, source) = np.arange(len(tried.draw)), copies.batch(len(tried.draw))
    assert isinstance(setup.pitch, Pitch)
    shots, cues, kicks = setup.pitch.shots, setup.pitch.cues, staging.kicks(take, tried.draw)
    rows, times = worlds * (len(shots.time) // len(worlds)) + shot, staging.kick_times(tried)
    cue = int(np.argmax((cues.time[0] == shots.time[shot]) & (cues.ball[0] == shots.stimulus[shot])))
    cues.time[:, cue], cues.seed[:, cue] = times, tried.draw
    # The start is the scene's own, which Blender has rounded.
    kicks = replace(kicks, start=shots.start[rows])
    assign(shots, rows, Shots.of(kicks, solve_launch(kicks), times, worlds, shots.stimulus[shot], shots.goal[shot]))
    fits = np.asarray((shots.time >= shots.earliest_times()).reshape(len(worlds), -1).all(axis=1))
    return (yield from Rehearsal(start.branch(setup, source), worlds, rows).play(staging.end)), fits
