"""Made-up events in StatsBomb's layout, and their stagings played without Blender."""

import math
from dataclasses import replace

import numpy as np
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.geometry import heading_of, spherical_frame
from ava_perception.basics.progress import finish
from ava_perception.football.goal_frame import GoalFrames
from ava_perception.football.keep_goal.briefing import LEFT, Cues
from ava_perception.football.kickers import kick_beats
from ava_perception.football.pitch import Pitch
from ava_perception.football.real_shots.matching import Played, find_take
from ava_perception.football.shot_record import OUTCOMES
from ava_perception.football.shots import NOBODY
from ava_perception.football.trials.run import keeper_profile
from ava_perception.motion.body.skeleton import Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation.direction.beats import Beat
from ava_perception.simulation.scene.samples import SceneSamples
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.take.take import Take

FPS = 24
# Type, technique and body part. Their number and that of the outcomes have no common factor.
MANNERS = (
    ("Open Play", "Normal", "Right Foot"),
    ("Open Play", "Normal", "Head"),
    ("Open Play", "Volley", "Left Foot"),
    ("Penalty", "Normal", "Right Foot"),
    ("Open Play", "Half Volley", "Right Foot"),
    ("Open Play", "Lob", "Right Foot"),
    ("Free Kick", "Normal", "Left Foot"),
    ("Open Play", "Overhead Kick", "Right Foot"),
    ("Open Play", "Diving Header", "Head"),
    ("Open Play", "Normal", "Left Foot"),
    ("Open Play", "Backheel", "Left Foot"),
    ("Corner", "Normal", "Left Foot"),
    ("Open Play", "Normal", "Other"),
)


def made_up(number, most_players=19):
    """The events round one shot, which is the last but for its block. Any 104 in a row have every combination."""
    random = np.random.default_rng(number)
    (kind, technique, part), outcome = MANNERS[number % len(MANNERS)], OUTCOMES[number % len(OUTCOMES)]
    is_near = part in ("Head", "Other") or technique in ("Overhead Kick", "Backheel")
    out, bearing = random.uniform(*((5, 13) if is_near else (7, 28))), random.uniform(-1, 1)
    out = random.uniform(21, 32) if kind == "Free Kick" else out
    start = np.array([120 - out * math.cos(bearing), 40 + out * math.sin(bearing)])
    start = np.array({"Penalty": (108.0, 40.0), "Corner": (120.0, 80.0)}.get(kind, start))
    keeper = np.array([120, 40]) + _toward((120, 40), start) * random.uniform(1, out / 4) + random.normal(0, 0.5, 2)
    keeper = np.array([119.8, 40.0]) if kind == "Penalty" else np.minimum(keeper, (119.6, 80))
    end = [round(float(number), 1) for number in _end(random, outcome, start, keeper)]
    speed = random.uniform(*((7, 15) if is_near or technique == "Lob" else (15, 30)))
    shot = {"end_location": end, "outcome": _named(outcome.replace(" To ", " to ")), "type": _named(kind)}
    shot |= {"technique": _named(technique), "body_part": _named(part), "aerial_won": bool(random.random() < 0.4)}
    event = _event("s", "Shot", 9, start, math.dist(start, end[:2]) / speed, 60.0) | {"shot": shot}

    frame = [_listed(keeper, 21, False, "Goalkeeper")] * bool(random.random() < 0.9)
    for index in range(random.integers(most_players + 1) * (kind != "Penalty")):
        place = np.clip((start + np.array([114, 40])) / 2 + random.normal(0, (5, 8)), (60, 1), (119.5, 79))
        if kind == "Free Kick" and index < 4:
            place = start + 10 * _toward(start, (120, 40)) + (0, 0.7 * (index - 1.5))
        frame.append(_listed(place, 30 + index, index > 3 and random.random() < 0.5))
    events = _build_up(random, event, frame, is_near or "Volley" in technique) if kind == "Open Play" else []
    events.append(event)
    shot["deflected"] = bool(kind != "Penalty" and outcome in ("Goal", "Saved", "Off T") and random.random() < 0.25)
    if outcome == "Blocked" or shot["deflected"]:
        place = end[:2] if outcome == "Blocked" else start + 0.3 * (end[:2] - start) + random.normal(0, 0.6, 2)
        frame.append(_listed(place + random.normal(0, 0.4, 2), 22, False))
        if random.random() < 0.7:
            events.append(_event("b", "Block", 22, (120, 80) - np.array(place), 0.0, 60.2) | {"related_events": ["s"]})
    shot["freeze_frame"] = frame
    for record, field in ((event, "duration"), (shot, "freeze_frame"), (shot, "technique"), (event, "timestamp")):
        if random.random() < 0.06:
            del record[field]
    return events


def _end(random, outcome, start, keeper):
    side, height = random.choice((-1, 1)), random.uniform(0.1, 2.5) * random.uniform(0.3, 1)
    goal = np.array([120, 40 + random.uniform(-3.9, 3.9)])
    if outcome == "Blocked":
        return (start + (goal - start) * random.uniform(0.05, 0.7)).round(1).tolist()
    if outcome == "Wayward":
        return np.clip(start + np.array([random.uniform(0, 8), side * random.uniform(6, 20)]), 1, (120, 79)).tolist()
    if outcome in ("Post", "Off T"):
        beyond = 0.0 if outcome == "Post" else random.uniform(0.1, 4)
        return [120, 40 + side * (4.05 + beyond), height] if random.random() < 0.6 else [*goal, 2.7 + beyond]
    if outcome == "Goal":
        return [*goal, height]
    goal[1] = {"Saved To Post": 40 + side * 3.5, "Saved Off Target": 40 + side * 4.8}.get(outcome, goal[1])
    way = _toward(start, goal)
    stop = start + way * min((keeper - start) @ way, math.dist(start, goal) - 0.4)
    # Nobody saves what is further off than a dive.
    return [*(keeper + _toward(keeper, stop) * min(math.dist(keeper, stop), 3.0)), height]


def _build_up(random, event, frame, is_aerial):
    start, events = np.array(event["location"]), []
    carried = random.uniform(0.5, 14) * (random.random() < (0.15 if is_aerial else 0.65))
    received = start - carried * _toward((0, 0), (1, random.normal(0, 0.8)))
    seconds = carried / random.uniform(2, 6) + 0.3 * bool(carried)
    event["shot"]["first_time"] = not carried
    if random.random() < 0.75:
        origin = np.clip(received + random.uniform(8, 35) * _toward((0, 0), random.normal((-0.4, 0), 1)), 0, (120, 80))
        duration = math.dist(origin, received) / random.uniform(10, 24)
        height = "High Pass" if is_aerial else random.choice(["Ground Pass", "Ground Pass", "Low Pass", "High Pass"])
        played = {"end_location": received.tolist(), "height": _named(str(height))}
        played["body_part"] = _named(str(random.choice(["Right Foot", "Left Foot", "Head"], p=(0.6, 0.3, 0.1))))
        events.append(_event("p", "Pass", 7, origin, duration, 60 - seconds - duration) | {"pass": played})
        event["shot"]["key_pass_id"] = "p"
        frame += [_listed(origin + _toward(origin, start) * 1.5 * (duration + seconds), 7, True)] * bool(
            random.random() < 0.6
        )
    if carried and random.random() < 0.8:
        events.append(
            _event("c", "Carry", 9, received, seconds, 60 - seconds) | {"carry": {"end_location": start.tolist()}}
        )
    return events


def _toward(start, end):
    return (np.array(end) - start) / max(math.dist(start, end), 1e-9)


def _named(name):
    return {"name": name}


def _listed(place, number, is_teammate, position="Center Back"):
    who = {"player": {"id": number, "name": f"Player {number}"}, "position": _named(position)}
    return {"location": np.round(place, 1).tolist(), "teammate": bool(is_teammate), **who}


def _event(key, kind, number, place, duration, second):
    who = {"player": {"id": number, "name": f"Player {number}"}, "team": _named("Away" if kind == "Block" else "Home")}
    when = {"minute": int(second // 60), "timestamp": f"00:{second // 60:02.0f}:{second % 60:06.3f}"}
    return {"id": key, "type": _named(kind), "location": list(map(float, place)), "duration": duration, **who, **when}


def shots_of(kicks, roles):
    """As a scene would read them."""
    rows = []
    for kick in kicks:
        start = rows[-1].received_at(kick.start, kick.time) if rows else kick.start
        row, blocks = replace(kick, start=start).as_shot(), np.isfinite(kick.block_distance)
        flags = {"kicker": roles.index(kick.role) if kick.role else NOBODY, "chained": bool(rows)}
        flags |= {"gets_through": True, "is_left": kick.kind == LEFT}
        flags["blocker"] = roles.index("blocker") if blocks else NOBODY
        rows.append(replace(row, **{name: np.array([value]) for name, value in flags.items()}))
    return concatenate(rows)


def play(staging, candidate):
    """The keeper is the last agent, and the ball the first stimulus."""
    parts, kicks = (*staging.parts, staging.keeper), (*staging.build_up, candidate.flight)
    count, shots = len(parts), shots_of(kicks, [part.person.role for part in parts])
    beats = list(kick_beats(shots, np.array([one.side for one in kicks]), np.array([one.technique for one in kicks])))
    for agent, part in enumerate(parts):
        for number, cue in enumerate(part.cues):
            place, facing = None if cue.place is None else tuple(cue.place), tuple(candidate.flight.start)
            beats.append(Beat(cue.kind, agent, number, cue.time, np.inf, np.inf, place=place, facing_place=facing))
    cues = Cues.at(
        np.where(np.arange(count)[:, None] == count - 1, shots.time, np.inf), np.array([one.kind for one in kicks])
    )
    told = zip(("guess", "timing", "seed"), vars(candidate.attempt).values(), strict=True)
    cues = replace(
        cues, **{name: np.where(cues.time == shots.time[-1], new, getattr(cues, name)) for name, new in told}
    )
    starts, body = np.array([part.start for part in parts]), standard_body(count)
    base = rest_pose(
        body, starts, spherical_frame(heading_of([part.faces for part in parts] - starts), np.zeros(count))
    )
    # The keeper is no stimulus.
    owner = np.arange(-1, count - 1)
    setup = SceneSetup(
        body,
        [Profile({"jumpiness": 0.0})] * (count - 1) + [keeper_profile("human", holds_place=True)],
        np.arange(count),
        replace(Stimuli.plain(count), owner=owner, has_face=owner >= 0),
        Pitch(GoalFrames.regulation(count), cues, GoalFrames.regulation(), shots),
        beats=tuple(sorted(beats, key=lambda beat: beat.time)),
        directed=np.arange(count) < count - 1,
    )
    sample = SceneSample.plain(base, np.vstack([kicks[0].start, base.position[:-1, Joint.HEAD]])[None], 0.11)
    samples, end = SceneSamples(FPS), float(shots.arrival_time[-1]) + 3.3
    for _ in range(math.ceil(end * FPS) + 3):
        samples.append(sample)
    take = Take(setup, samples)
    while not take.simulation.world.game.referee.results.settled[-1] and take.simulation.time < end - 0.1:
        take.extend(take.simulation.time + 0.1)
        yield 0.0
    return Played(take, len(kicks) - 1, count - 1, end)


def searched(staging):
    """Whether a take ends as recorded, and each candidate that was played, with its take."""
    played = []

    def keep(candidate):
        played.append((candidate, (yield from play(staging, candidate))))
        return played[-1][1]

    return finish(find_take(staging, keep)), played
