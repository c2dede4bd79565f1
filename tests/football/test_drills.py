"""Every move comes out for any body, and is what its name says."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.errors import AvaError
from ava_perception.basics.geometry import closest_on_segment, length, rotate
from ava_perception.basics.progress import finish
from ava_perception.football.drills import MOVES, find_drills
from ava_perception.football.trials.kicks import Kicks
from ava_perception.football.trials.run import keeper_profile, stage
from ava_perception.motion.body.skeleton import FEET, HANDS, SHINS, THIGHS, Joint
from ava_perception.motion.body.standard_body import standard_body
from support.keeping import film

KEEPER = keeper_profile("human")


@pytest.fixture(scope="module")
def pack():
    return {drill.name: drill for drill in finish(find_drills(standard_body(), KEEPER))}


def at(seconds):
    return round(120 * seconds)


def hand_gap(drill, body):
    poses, tick = drill.poses, at(drill.touch)
    wrists = poses.position[tick, HANDS]
    fingers = (poses.rotation[tick, HANDS] @ body.fingertip[0, :, :, None])[..., 0]
    hands = wrists + fingers * np.linspace(0, 1, 9)[:, None, None]
    return length(hands - drill.ball[tick]).min() - drill.ball_radius


def test_every_move_comes_out_as_its_name_says(pack):
    assert list(pack) == list(MOVES)
    for name, drill in pack.items():
        hips = drill.poses.position[:, Joint.HIPS]
        assert length(drill.poses.position[0, FEET, :2].mean(axis=0)) < 0.01, name
        assert min(hips[0, 2], hips[-1, 2]) > 0.65, name
        assert (drill.ball is None) == drill.loops == (name == "set" or name.startswith("step"))
        if side := name.endswith("right") - name.endswith("left"):
            assert (side * hips[:, 0]).max() > 0.3, name
        if name.startswith(("dive", "collapse", "smother")):
            assert 0 < drill.take_off < drill.landing, name
            assert hips[at(drill.landing), 2] < 0.35, name
        if drill.touch is not None:
            assert hand_gap(drill, standard_body()) < 0.1, name
    touched = {name: drill.ball[at(drill.touch)] for name, drill in pack.items() if drill.touch}
    for side in ("left", "right"):
        assert touched[f"dive_low_{side}"][2] < 0.5 < touched[f"dive_mid_{side}"][2] < 2
        assert touched[f"dive_high_{side}"][2] > 2
    assert touched["smother"][1] > 0.6
    assert pack["tip_over"].ball[-1, 1] < 0 < pack["punch"].ball[-1, 1]
    for name in ("throw", "roll_out"):
        assert length(pack[name].ball[0] - pack[name].poses.position[0, HANDS]).min() < 0.3
        assert pack[name].ball[-1, 1] > pack[name].ball[at(pack[name].release), 1] + 1


def test_a_throw_is_wound_up_and_a_roll_runs_along_the_ground(pack):
    throw, roll = pack["throw"], pack["roll_out"]
    held = throw.ball[: at(throw.release)]
    assert (held - throw.poses.position[: len(held), Joint.CHEST])[:, 1].min() < -0.5
    assert held[-1, 2] > 1.9
    assert roll.ball[at(roll.release) :, 2].max() < 0.25
    for drill in (throw, roll):
        ball, joints = drill.ball[:, None], drill.poses.position
        for start, end in ((THIGHS, SHINS), (SHINS, FEET), ([Joint.HIPS], [Joint.HEAD])):
            assert length(ball - closest_on_segment(ball, joints[:, start], joints[:, end])).min() > 0.17, drill.name


def test_a_spread_has_a_knee_down_and_the_arms_wide_and_a_punch_has_fists(pack):
    joints = pack["spread"].poses.position[at(pack["spread"].touch)]
    assert joints[SHINS, 2].min() < 0.12
    assert np.ptp(joints[FEET, 0]) > 0.7
    assert np.ptp(joints[HANDS, 0]) > 1.1
    punch, tip = (pack[name].poses.grip[at(pack[name].touch)] for name in ("punch", "tip_over"))
    assert tip.max() < 0.3 < 0.9 < punch.min()


def test_the_set_keeper_shifts_its_weight_in_a_loop_and_its_toes_stay_put(pack):
    poses = pack["set"].poses
    hips = poses.position[:, Joint.HIPS]
    toes = poses.position[:, FEET] + rotate(poses.rotation[:, FEET], standard_body().ball)
    assert 0.08 < np.ptp(hips[:, 0]) < 0.2
    assert np.ptp(toes, axis=0).max() < 0.002
    assert np.allclose(poses.position[0], poses.position[-1])
    assert np.allclose(hips[1] - hips[0], hips[-1] - hips[-2], atol=1e-4)


def test_a_child_has_variations_that_differ():
    child = standard_body(stature=1.25)
    moves = ["dive_high_left", "tip_over", "throw", "roll_out", "set"]
    drills = finish(find_drills(child, KEEPER, moves, 2))
    assert [drill.name for drill in drills] == [move + number for move in moves for number in ("", "_2")]
    assert max(hand_gap(drill, child) for drill in drills[:4]) < 0.1
    for first, second in (drills[4:6], drills[6:8]):
        assert length(first.ball[at(first.release)] - second.ball[at(second.release)]) > 0.1
    first, second = (drill.ball[at(drill.touch)] for drill in drills[:2])
    assert first[2] > 1.4
    assert length(first - second) > 0.1


def test_an_unknown_move_is_refused():
    with pytest.raises(AvaError, match=r"no move 'scorpion'.*dive_low_left"):
        finish(find_drills(standard_body(), KEEPER, ["scorpion"]))


def test_a_keeper_that_holds_its_place_waits_where_it_was_put():
    kicks = Kicks(*np.array([[0.0, 1.0, 20.0, 16.0, 5.0]] * 2).T, np.full(2, "open"))
    setup, sample = stage(kicks, KEEPER, np.arange(2))
    sample.base.position += (1.0, -1.0, 0.0)
    setup = replace(setup, profiles=[KEEPER, keeper_profile("human", holds_place=True)])
    feet = film(setup, sample, 1.0).position[:, :, FEET, :2].mean(axis=2)
    moved, held = length(feet[-1] - feet[0])
    assert held < 0.15 < moved
