"""The keeper anywhere but at a plain penalty."""

from dataclasses import replace

import numpy as np
from ava_perception import api
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.clock import TICKS_PER_SECOND
from ava_perception.basics.geometry import GRAVITY, UP, about, length
from ava_perception.football.keep_goal.briefing import Cues
from ava_perception.football.referee import Outcome
from ava_perception.football.shots import Shots
from ava_perception.football.trials.run import KICK_TIME
from ava_perception.motion.body.skeleton import Joint
from support import keeper_measures as measures
from support.keeping import SAVES, film, moved, staged
from support.penalty_scene import keeper_in
from support.scenes import add_ball, head_turn, key

SHOTS = [SAVES[name] for name in ("standing catch", "low dive right", "middle dive left")]


def test_a_goal_may_stand_anywhere_and_face_any_way():
    setup, sample = staged(SHOTS)
    turn, centre = about(UP, np.array(2.2)), np.array([30.0, -12.0, 4.5])
    here, there = film(setup, sample, 2.4), film(*moved(setup, sample, turn, centre), 2.4)
    assert (there.results.outcome == here.results.outcome).all()
    hips = (there.position[:, :, Joint.HIPS] - centre) @ turn
    assert length(hips - here.position[:, :, Joint.HIPS]).max() < 0.15


def test_it_saves_keyed_balls_that_have_no_cue_and_waits_for_one_that_never_comes():
    setup, sample = staged([SHOTS[0]] * 5)
    start, flight, kick = (
        np.array([[3.0, 16, 0.11], [0, 18, 0.11], [-6, 12, 0.11], [1, 5, 0.11], [0, 11, 0.11]]),
        1.0,
        0.6,
    )
    aim = np.array([[-2.0, 0, 1.0], [0.2, 0, 1.4], [1.8, 0, 0.4], [1.0, 2.5, 0.11], start[4]])
    gravity = np.array([1, 1, 1, 0, 0])[:, None] * GRAVITY * UP

    def source(time):
        flown = max(time - kick, 0.0)
        position = start + (aim - start) * flown / flight + gravity * flown * (flight - flown) / 2
        return replace(sample, position=position[:, None])

    pitch = replace(setup.pitch, cues=Cues.at(np.zeros((5, 0))), shots=Shots.none())
    take = film(replace(setup, pitch=pitch, stimuli=replace(setup.stimuli, take_over=True)), source, 3.0)
    assert (take.ball[round((kick + flight + 0.2) * TICKS_PER_SECOND), :3, 1] > -0.1).all()
    assert take.ball[-1, 3, 1] > 0
    assert "low scoop" in take.activity[:, 3]
    assert set(take.activity[:, 4]) == {"ready", "side step"}
    assert take.position[-1, 4, Joint.HIPS, 2] < 0.85


def test_a_second_shot_may_come_at_any_moment():
    gaps = np.linspace(2.0, 4.6, 14)
    setup, sample = staged([SAVES["low dive right"]] * len(gaps))
    second = replace(staged([(0.6, 1.2, 20, 18, "none")] * len(gaps))[0].pitch.shots, time=KICK_TIME + gaps)
    times = np.column_stack([setup.pitch.shots.time, second.time])
    cues = replace(Cues.at(times), guess=np.tile(["right", "none"], (len(gaps), 1)))
    pitch = replace(setup.pitch, cues=cues, shots=concatenate([setup.pitch.shots, second]))
    take = film(replace(setup, pitch=pitch), sample, 6.8)
    for agent in range(len(gaps)):
        slides = measures.slides(*take.of(agent))
        assert slides.max() < 0.02, (
            gaps[agent],
            slides.argmax() / TICKS_PER_SECOND,
            take.activity[slides.argmax(), agent],
        )
        assert measures.heights(*take.of(agent)).min() > -0.003
    assert length(np.diff(take.position, 2, axis=0)).max() < 0.07
    assert (take.results.outcome[-3:] >= Outcome.PARRY).all()


def test_a_keeper_that_has_lost_the_ball_looks_up_the_pitch(scene):
    keeper = keeper_in(scene, seconds=4.5)
    ball = key(add_ball(scene), {1: (9, -2, 0.11), 24: (8, -1, 0.11)})
    api.add_stimulus(ball)
    key(ball, {1: True, 25: False}, "ava_stimulus.visible")
    turns = []
    for frame in (24, 100):
        scene.frame_set(frame)
        turns.append(head_turn(keeper))
    assert turns[0] > 45
    assert turns[1] < 20
