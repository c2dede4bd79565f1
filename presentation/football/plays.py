"""Which of a take's kicks an explainer may tell."""

from ..explainer.attempts import Attempt, Plays
from ..replay.stored import StoredTake
from .attempts import at_kick, is_over
from .kicks import Kick
from .real_attempts import at_real_shot
from .tables import ShotTables, real_shots_in


def plays_in(take: StoredTake) -> Plays:
    """All that leads up to a real shot is a part of its story, and no attempt of its own."""
    tables = ShotTables.stored_in(take)
    kicks = [Kick(take, tables, row) for row in range(len(tables.shots.time))]
    real = {(one.time, one.stimulus): one for one in real_shots_in(take)}
    balls = {stimulus for _, stimulus in real}
    attempts: list[Attempt | None] = []
    for kick in kicks:
        if shot := real.get((kick.time, kick.stimulus)):
            attempts.append(at_real_shot(kick, shot))
        elif kick.stimulus not in balls or kick.time > min(time for time, ball in real if ball == kick.stimulus):
            attempts.append(at_kick(kick))
    others = [(kick.stimulus, kick.time, kick.end) for kick in kicks if kick.is_received or not is_over(kick)]
    return Plays(list(filter(None, attempts)), others + [(ball, 0.0, take.duration) for ball in balls])
