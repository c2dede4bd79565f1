"""What a registered behaviour can ask of a body, and what happens when it cannot be done."""

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.errors import AvaError
from ava_perception.basics.geometry import closest_on_segment, direction_of, length
from ava_perception.behaviours.registered import register_behaviour
from ava_perception.motion.body.skeleton import HANDS, SHINS, Joint
from ava_perception.motion.requests.problems import Problem
from ava_perception.simulation.take.events import EventLog
from support.keeping import shaped_body
from support.moving import film, scripted, sized, staged
from support.terrain import FLOOR, terrain

RADII = np.array([0.11, 0.11, 0.035, 0.035, 0.06])
TABLE, ON_TABLE, TARGET = ((-1.9, 0.6, 0.0), (-1.2, 1.4, 0.75)), np.array([-1.35, 1.0, 0.75]), np.array([3.0, 4.0, 0.8])


@pytest.fixture(scope="module")
def handled():
    """Large and small balls, underarm and overarm, and a child."""
    behaviour = scripted(
        lambda agent: agent.pick_up(agent.belief("0")),
        lambda agent: agent.put_down(ON_TABLE),
        lambda agent: agent.go_to((0, 1, 0)),
        lambda agent: agent.pick_up(agent.belief("0")),
        lambda agent: agent.throw(TARGET, overarm=int(agent.name) % 2),
    )
    body = concatenate([shaped_body(4), shaped_body(1, stature=1.3)])
    places = np.array([[(0.3, 1.6, radius)] for radius in RADII])
    more = {"change": sized(RADII[:, None, None]), "surfaces": terrain([TABLE], [FLOOR]), "memory_span": 60}
    return film(staged(5, places, body=body, loose=True, custom_behaviour=behaviour, **more), 18)


def test_it_picks_up_carries_and_puts_down_on_a_table(handled):
    for agent, radius in enumerate(RADII):
        taken, put, again, _ = np.flatnonzero(np.diff(handled.held[:, agent]))
        ball = handled.things[:, agent, 0]
        assert length(ball[taken] - ball[0]) < 0.02
        assert length(ball[again - 30] - ON_TABLE - (0, 0, radius)) < 0.08
        assert length(np.diff(ball[:put], axis=0)).max() * 120 < 3.5
    assert not handled.problem.any()


def test_it_throws_through_the_place_either_way(handled):
    assert length(handled.things[:, :, 0] - TARGET).min(axis=0).max() < 0.08
    for agent in range(4):
        released = np.flatnonzero(np.diff(handled.held[:, agent]))[-1]
        assert (handled.things[released, agent, 0, 2] > 1.55) == agent % 2


def test_feet_stay_put_and_hands_stay_out_of_the_trunk_and_head(handled):
    assert handled.slide().max() < 0.01
    wrists, at = handled.position[:, :, HANDS], lambda joint: handled.position[:, :, [joint]]
    for low, high in ((Joint.HIPS, Joint.CHEST), (Joint.CHEST, Joint.HEAD)):
        gap = length(wrists - closest_on_segment(wrists, at(low), at(high)))
        assert (gap / handled.body.size[:, None]).min() > 0.13


def test_what_it_lifts_passes_its_knees():
    lifting = scripted(lambda agent: agent.pick_up(agent.belief("0")))
    take = film(staged(1, [(0, 1.3, 0.11)], loose=True, custom_behaviour=lifting), 4.5)
    assert take.held[-1] == 0
    assert length(take.things - take.position[:, :, SHINS]).min() > 0.11 + 0.06


def test_asked_to_face_about_it_turns_where_it_stands_inner_foot_first():
    take = film(staged(1, [(0, 6, 1.6)], custom_behaviour=scripted(lambda agent: agent.face((1, -9, 0)))), 2)
    left, right = (take.clearance()[:, 0].min(axis=-1) > 0.004).argmax(axis=0)
    assert right < left
    assert take.heading(Joint.HIPS).min() < -150


def test_it_dives_in_any_direction_and_gets_up():
    ways = direction_of(np.radians([0, 60, 135, 180, -90]))
    targets = np.column_stack([1.9 * ways, np.full(5, 0.6)])
    take = film(staged(5, custom_behaviour=scripted(lambda agent: agent.dive(targets[int(agent.name)]))), 7.5)
    assert length(take.position[:, :, HANDS] - targets[:, None]).min(axis=(0, 2)).max() < 0.3
    assert take.pelvis[..., 2].min(axis=0).max() < 0.25
    assert take.position[..., 2].min() > 0
    assert take.pelvis[-1, :, 2].min() > 0.9
    assert length(np.diff(take.position, 2, axis=0)).max() < 0.07


def test_it_goes_round_a_dead_end_that_it_has_seen_and_says_so_of_a_pen():
    centres = np.array([(0, 3.1, 1), (-1.1, 2.5, 1), (1.1, 2.5, 1), (0, 1.5, 1)])
    halves = np.array([(1.2, 0.1, 1), (0.1, 0.7, 1), (0.1, 0.7, 1), (1.2, 0.1, 1)])
    places = np.array([centres, centres], float)
    places[0, 3, 2] = -1e4
    goals = (0, 5, 0), (0, 2.4, 0)
    behaviour = scripted(lambda agent: agent.go_to(goals[int(agent.name)]))
    take = film(simulation := staged(2, places, change=sized(halves[None]), custom_behaviour=behaviour), 10)
    outside = (np.abs(take.pelvis[:, :, None, :2] - centres[:, :2]) - halves[:, :2]).max(axis=-1)
    assert min(outside[:, 0, :3].min(), outside[:, 1].min()) > 0.2
    assert length(take.pelvis[-1, 0, :2] - (0, 5)) < 0.2
    assert take.problem[-1].tolist() == [Problem.NONE, Problem.NO_WAY]
    assert take.activity[-1, 1] == "stuck"
    simulation.step() if simulation.tick % 2 else None
    (log := EventLog(simulation.setup.shape)).note(simulation)
    assert [(one.agent, one.detail) for one in log.events if one.kind == "cannot"] == [(1, "it knows of no way there")]


def test_it_looks_where_it_is_asked_to_and_ignores_what_it_is_asked_to():
    def behaviour(agent):
        if agent.name == "0":
            agent.look_at((-3, 3, 1.7))
        elif agent.name == "1" and agent.beliefs:
            agent.ignore(agent.beliefs[0])

    register_behaviour("choosy", behaviour)
    take = film(simulation := staged(3, [(2, 3, 1.7)], custom_behaviour="choosy", liveliness=0), 2)
    assert take.heading(Joint.EYE_L)[-1, [0, 2]] == pytest.approx([45, -34], abs=4)
    assert simulation.focus.stimulus[1:].tolist() == [-1, 0]


def test_what_cannot_be_done_is_reported_and_moves_nothing_wildly():
    requests = {
        Problem.FIXED: lambda agent: agent.pick_up(agent.belief("1")),
        Problem.OUT_OF_REACH: lambda agent: agent.pick_up(agent.belief("0")),
        Problem.HANDS_EMPTY: lambda agent: agent.throw((0, 5, 0)),
        Problem.NO_LEGS: lambda agent: agent.go_to((0, 5, 0)),
    }
    body = shaped_body(4)
    body.has_legs[3] = False
    behaviour = scripted(lambda agent: list(requests.values())[int(agent.name)](agent))
    take = film(
        staged(4, [(0, 4, 3.2), (1, 4, 0.5)], body=body, loose=np.array([True, False]), custom_behaviour=behaviour), 1.5
    )
    assert take.problem[-1].tolist() == list(requests)
    assert np.ptp(take.pelvis, axis=0).max() < 0.05


@pytest.mark.parametrize(
    ("behaviour", "words"),
    [
        (lambda agent: 1 / 0, "'faulty' failed for '0' at 0.00 s. ZeroDivisionError"),
        (lambda agent: agent.go_to("the shop"), "'the shop' is not a place"),
        (lambda agent: agent.go_to((0, np.nan, 0)), "is not a place"),
        (lambda agent: agent.pick_up(None), "None is not a belief"),
        (lambda agent: agent.ask("fly"), "no skill 'fly'. Use one of: go_to"),
        (lambda agent: agent.ask("sit"), "None is not a place"),
        (lambda agent: agent.ask("stand", (0, 0, 0)), "'stand' has no target"),
        (lambda agent: agent.ask("throw", (0, 0, 0), facing=(1, 0, 0)), "'throw' takes no 'facing'"),
        (lambda agent: agent.ask("stand", at="noon"), "'noon' is not a time"),
    ],
)
def test_a_faulty_behaviour_is_named_with_its_cause(behaviour, words):
    register_behaviour("faulty", behaviour)
    with pytest.raises(AvaError, match=words):
        staged(custom_behaviour="faulty")


def test_names_are_checked():
    with pytest.raises(AvaError, match="'nobody', which is not registered"):
        staged(custom_behaviour="nobody")
    for name, behaviour in (("look", print), ("", print), ("mine", 3)):
        with pytest.raises(AvaError):
            register_behaviour(name, behaviour)
