"""The same scene gives the same take, to the last bit: again, in pieces, from a checkpoint and in another process."""

import hashlib
import os
import subprocess
import sys
from copy import deepcopy
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from ava_perception.basics.copying import deep_copy
from ava_perception.basics.geometry import heading_of
from ava_perception.motion.body.skeleton import rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation import presets
from ava_perception.simulation.scene.samples import SceneSamples
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import SceneSetup, Stimuli
from ava_perception.simulation.take.take import Take
from support.keeping import SAVES, staged

FPS, SECONDS = 24, 2.5
TIMES = np.arange(round(SECONDS * FPS) + 3) / FPS


def sampled(samples):
    all_frames = SceneSamples(FPS)
    for sample in samples:
        all_frames.append(sample)
    return all_frames


def penalty():
    setup, sample = staged([SAVES["low dive right"]])
    return replace(setup, apart=False), sampled([sample] * len(TIMES))


def room():
    """A watcher, a catcher and a walker, a ball that is thrown at the catcher, and a bang behind them."""
    walker = presets.find("observer")
    profiles = [presets.find("nervous"), presets.find("catcher")]
    profiles.append(replace(walker, values={**walker.values, "behaviour": "walk"}))
    body = standard_body(3)
    base = rest_pose(body, np.array([[-2.0, 0, 0], [0, 0, 0], [2, 0, 0]]), np.tile(np.eye(3), (3, 1, 1)))

    def moment(time):
        flown = np.clip(time - 0.5, 0, 1.25)
        ball = (0.2, 5 - 4.6 * flown, 1.3 + 4.9 * flown * (1 - flown))
        sample = SceneSample.plain(base, np.array([[ball, (0, -3, 1)]]), 0.11)
        return replace(sample, loudness=np.array([[-np.inf, 100 if 1.8 < time < 2 else -np.inf]]))

    stimuli = replace(Stimuli.plain(2), take_over=np.array([True, False]))
    return SceneSetup(body, profiles, np.arange(3), stimuli), sampled(map(moment, TIMES))


SCENES = {"penalty": penalty, "room": room}


def bytes_of(value):
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if is_dataclass(value):
        value = [getattr(value, field.name) for field in fields(value)]
    return b"".join(map(bytes_of, value)) if isinstance(value, list | tuple) else repr(value).encode()


def digest_of(take):
    """Of every pose, gaze, prop, record and event."""
    take.extend(SECONDS)
    times = np.arange(0, SECONDS, 0.01)
    shown = [(take.pose_at(time), take.gaze_at(time), take.stimuli_at(time)) for time in times]
    return hashlib.sha256(bytes_of([shown, take.records, take.events])).hexdigest()


@cache
def first_take(scene):
    take = Take(*SCENES[scene]())
    return take, digest_of(take)


@pytest.mark.parametrize("scene", SCENES)
def test_a_take_repeats_in_uneven_pieces(scene):
    first, digest = first_take(scene)
    assert "contact" in {event.kind for event in first.events}
    take = Take(*SCENES[scene]())
    for time in np.sort(np.random.default_rng(0).uniform(0, SECONDS, 9)):
        take.extend(time)
        take.pose_at(time / 2)
    assert digest_of(take) == digest


@pytest.mark.parametrize("scene", SCENES)
def test_a_take_repeats_from_a_checkpoint(scene):
    first, digest = first_take(scene)
    take = first.resumed(first.setup, first.samples, round(1.7 * FPS))
    assert 0 < take.simulation.time < 1.7
    assert digest_of(take) == digest
    # A later checkpoint shares arrays with the one before, which going on from either must leave as they are.
    take = first.resumed(first.setup, first.samples, round(2.3 * FPS))
    assert 1.7 < take.simulation.time < 2.3
    assert digest_of(take) == digest


def test_a_copy_shares_only_what_is_unchanged_and_keeps_two_arrays_two():
    state = SimpleNamespace(parts=[np.zeros(2)] * 2, changing=np.zeros(2))
    before = deepcopy(state)
    state.parts[1], state.changing[0] = np.zeros(2), 1.0
    copy = deep_copy(state, {}, before)
    assert copy.parts[0] is not copy.parts[1] and any(part is before.parts[0] for part in copy.parts)
    assert (copy.changing[0], before.changing[0]) == (1.0, 0.0)


def test_a_copy_keeps_what_refers_to_itself_and_leaves_what_is_given():
    given, state = np.zeros(2), SimpleNamespace()
    state.parts, state.given = {"pair": (state, np.zeros(2))}, given
    copy = deep_copy(state, {id(given): given})
    assert copy.parts["pair"][0] is copy is not state and copy.given is given
    assert not np.shares_memory(copy.parts["pair"][1], state.parts["pair"][1])


def test_takes_repeat_in_a_process_that_hashes_otherwise():
    script = "import test_repeatable as t; print(*(t.first_take(scene)[1] for scene in t.SCENES))"
    folders = [str(Path(__file__).parent), *sys.path]
    environment = {**os.environ, "PYTHONHASHSEED": "12345", "PYTHONPATH": os.pathsep.join(folders)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.split() == [first_take(scene)[1] for scene in SCENES]


def test_another_seed_gives_another_take():
    setup, samples = penalty()
    profiles = [replace(profile, values={**profile.values, "seed": 1}) for profile in setup.profiles]
    assert digest_of(Take(replace(setup, profiles=profiles), samples)) != first_take("penalty")[1]


def test_a_heading_does_not_depend_on_where_its_vector_lies_in_memory():
    random = np.random.default_rng(0)
    vectors = [random.normal(size=(1 + count % 2, 3)) for count in range(3000)]
    fresh = [(copy := vector.copy(), heading_of(copy)) for vector in vectors]
    assert all(np.array_equal(heading, heading_of(vector)) for vector, heading in fresh)
