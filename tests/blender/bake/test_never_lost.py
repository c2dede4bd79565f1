"""Random sequences of edits, copies, undo, reloading and failures, among hostile handlers, lose no key and no scene."""

import random
import sys
from contextlib import contextmanager
from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import rig as rigging
from ava_perception.blender.data.keys import curves_of
from ava_perception.blender.data.members import is_agent
from ava_perception.blender.data.transaction import Transaction
from ava_perception.blender.session import states
from support.bakes import assert_alike, catcher, performance, saved_values, sway, whole_state
from support.generated_rigs import humanoid
from support.scenes import assert_same, watcher

FRAMES = 9
SEEN_FRAMES = (1, 19, 26)
# A failure is injected on entering a function of these.
STEPS = (
    "bake",
    "data/keys",
    "data/nla",
    "data/st",
    "football/",
    "overlays/baking",
    "overlays/storage",
    "props/",
    "rig/lifecycle",
    "session/renamed",
)


class InjectedError(Exception):
    pass


class Saboteur:
    """Notes the functions that a bake enters, and raises on entering `victim`."""

    def __init__(self, victim=None):
        self.victim, self.entered, self.is_committed = victim, {}, False
        self._prefixes = tuple(str(Path(api.__file__).parent / "blender" / step) for step in STEPS)

    def __call__(self, frame, event, argument):
        code = frame.f_code
        self.is_committed |= code is Transaction.__exit__.__code__ and frame.f_back.f_code.co_name == "bake"
        if code.co_filename.startswith(self._prefixes) and not code.co_name.startswith("<"):
            is_first = code not in self.entered
            self.entered[code] = self.is_committed
            if is_first and code is self.victim:
                raise InjectedError(code.co_qualname)

    def bake(self, **options):
        earlier = sys.gettrace()
        sys.settrace(self)
        try:
            api.bake(**options)
        finally:
            sys.settrace(earlier)


@contextmanager
def hostile_handlers():
    """Before ours and after, they replace objects that hang from the ball and the rig, and an action."""

    @bpy.app.handlers.persistent
    def respawn(scene, depsgraph=None):
        for old in [obj for obj in bpy.data.objects if obj.name.startswith("Debris")]:
            bpy.data.objects.remove(old)
        for parent in [obj for obj in scene.objects if "role" in obj]:
            debris = bpy.data.objects.new("Debris", None)
            debris.parent = parent
            scene.collection.objects.link(debris)
        bpy.data.actions.remove(bpy.data.actions.new("Debris"))

    lists = bpy.app.handlers.frame_change_pre, bpy.app.handlers.frame_change_post
    lists[0].insert(0, respawn)
    lists[1].append(respawn)
    try:
        yield
    finally:
        for handlers in lists:
            handlers.remove(respawn)
        bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.name.startswith("Debris")])


def the(role):
    return next(obj for obj in bpy.data.scenes["Scene"].objects if obj.get("role") == role)


class Animator:
    def __init__(self, seed, folder):
        self.dice, self.path = random.Random(seed), str(folder / "shot.blend")
        self.made, self.history = frozenset(), []
        first = Saboteur()
        api.bake()
        first.bake(frames=(2, FRAMES - 1))
        self.steps = list(first.entered)

    def edit_a_key(self):
        """In any bake or flight, kept or playing, and in the own animation."""
        actions = [one for one in bpy.data.actions if one.users and curves_of(one)]
        curves = [one for one in curves_of(self.dice.choice(actions)) if "taken" not in one.data_path]
        if curves:
            point = self.dice.choice(self.dice.choice(curves).keyframe_points)
            self.made -= {point.co.y}
            point.co.y += self.dice.uniform(0.01, 0.02)
            self.made |= {point.co.y}

    def key_over_it(self):
        bone = the("rig").pose.bones["shin_l"]
        bone.rotation_quaternion.x = self.dice.uniform(0.1, 0.2)
        bone.keyframe_insert("rotation_quaternion", frame=20 + len(self.history))
        self.made |= {bone.rotation_quaternion.x}

    def rename(self):
        rig = the("rig")
        tracks = list(rig.animation_data.nla_tracks)
        named = self.dice.choice([rig, the("ball"), rig.data.bones[3], *bpy.data.actions, *tracks, *tracks])
        named.name = self.dice.choice([named.name + " 2", "AVA Bake", "Kept Bake 1"])

    def bake(self):
        if is_agent(the("rig")):
            with hostile_handlers():
                self._bake(Saboteur())

    def fail_to_bake(self):
        if is_agent(the("rig")):
            self._bake(Saboteur(self.dice.choice(self.steps)))

    def _bake(self, saboteur):
        # A renamed bake is handed over by the next frame change or bake, whichever comes first.
        states.session_of(bpy.context.scene)
        before = whole_state() if saboteur.victim else None
        try:
            saboteur.bake(frames=self.dice.choice([None, (3, FRAMES)]))
        except api.AvaError as refusal:
            assert "Bake all frames" in str(refusal)
        except InjectedError as error:
            # Once it has been accepted, a bake only deletes what it has replaced.
            assert saboteur.is_committed or whole_state() == before, error
        else:
            assert rigging.is_baked(the("rig"))

    def go_live(self):
        api.go_live()

    def make_or_remove(self):
        api.remove_agent(the("rig")) if is_agent(the("rig")) else api.make_agent(the("rig"), "catcher")

    def bring_back(self):
        if takes := api.kept_takes():
            api.bring_back(self.dice.choice(takes))

    def flatten(self):
        if rigging.is_baked(the("rig")):
            api.flatten(the("rig"))

    def reload(self):
        bpy.ops.wm.save_as_mainfile(filepath=self.path)
        bpy.ops.wm.open_mainfile(filepath=self.path)
        self.history = []

    def undo(self):
        if len(self.history) > 1:
            bpy.ops.ed.undo()
            del self.history[-1]
            self.made = self.history[-1]

    def act(self):
        often = [self.edit_a_key, self.edit_a_key, self.bake, self.fail_to_bake, self.rename]
        seldom = [self.key_over_it, self.go_live, self.make_or_remove, self.bring_back, self.flatten, self.reload]
        step = self.dice.choice([*often, *often, *seldom, self.undo, self.undo])
        step()
        if step != self.undo:
            bpy.ops.ed.undo_push()
            self.history.append(self.made)
        return step.__name__


class Editor(Animator):
    """Also works in other scenes, none of which may change what the first one plays."""

    def __init__(self, seed, folder):
        self.dice, self.path = random.Random(seed), str(folder / "shot.blend")
        self.made, self.history, self.scenes = frozenset(), [], {"Scene"}
        self.cuts = frozenset()
        api.bake()

    @contextmanager
    def elsewhere(self, scene):
        before = performance(the("rig"), the("ball"), SEEN_FRAMES)[0]
        bpy.context.window.scene = scene
        yield scene
        bpy.context.window.scene = bpy.data.scenes["Scene"]
        assert_same(performance(the("rig"), the("ball"), SEEN_FRAMES)[0], before, 0.001, 0.1)

    def _copy(self, kind):
        with self.elsewhere(self.dice.choice(bpy.data.scenes)):
            bpy.ops.scene.new(type=kind)
            bpy.context.scene.name = name = f"Mine {len(self.scenes)}"
            self.scenes.add(name)
            bpy.context.scene.frame_set(5)

    def linked_copy(self):
        self._copy("LINK_COPY")

    def full_copy(self):
        self._copy("FULL_COPY")

    def copy_settings(self):
        self._copy("EMPTY")

    def share_the_set(self):
        with self.elsewhere(bpy.data.scenes.new(f"Mine {len(self.scenes)}")) as scene:
            self.scenes.add(scene.name)
            scene.frame_end = 6
            scene.collection.children.link(bpy.data.collections["Set"])
            api.make_agent(guest := humanoid(name="Guest").obj, "catcher")
            scene.frame_set(6)
            self.dice.choice([api.bake, api.go_live, lambda: api.remove_agent(guest)])()

    def edit_the_explainer(self):
        with self.elsewhere(bpy.context.scene):
            assert bpy.ops.ava.edit_explainer() == {"FINISHED"}
            edit = bpy.context.scene
            edit["cut"] = value = float(np.float32(self.dice.random()))
            edit.keyframe_insert('["cut"]', frame=len(self.made))
            edit.frame_set(3)
            self.made |= {value}
            self.cuts |= {value}

    def remove_the_explainer(self):
        """What was done in it goes with it, and no scene of the user's does."""
        if bpy.ops.ava.remove_explainer.poll():
            with self.elsewhere(bpy.context.scene):
                assert bpy.ops.ava.remove_explainer() == {"FINISHED"}
            self.made, self.cuts = self.made - self.cuts, frozenset()

    def edit_a_key(self):
        """In the bake, or in a kept take."""
        if tracks := the("rig").animation_data and list(the("rig").animation_data.nla_tracks):
            point = self.dice.choice(curves_of(self.dice.choice(tracks).strips[0].action)).keyframe_points[0]
            self.made -= {point.co.y}
            point.co.y += self.dice.uniform(0.01, 0.02)
            self.made |= {point.co.y}

    def bake(self):
        api.bake()

    def story(self):
        """Each step once, and some more often, in any order but for the first and the last."""
        copies = [self.linked_copy, self.full_copy, self.copy_settings, self.share_the_set]
        steps = [*copies, self.edit_the_explainer, self.remove_the_explainer]
        steps += [self.edit_a_key, self.edit_a_key, self.bake, self.go_live, self.reload]
        self.dice.shuffle(steps)
        return [self.edit_the_explainer, self.edit_a_key, *steps, self.remove_the_explainer]


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_lost_among_copies_shared_sets_and_explainers(scene, tmp_path, seed):
    rig, ball = catcher(scene)
    rig["role"], ball["role"] = "rig", "ball"
    scene.collection.children.link(furniture := bpy.data.collections.new("Set"))
    furniture.objects.link(ball)
    scene.collection.objects.unlink(ball)
    editor, told = Editor(seed, tmp_path), []
    for step in editor.story():
        step()
        told.append(step.__name__)
        assert editor.made <= saved_values() and editor.scenes <= set(bpy.data.scenes.keys()), told


@pytest.fixture
def shot(scene):
    rig, ball = catcher(scene, FRAMES)
    rig["role"], ball["role"] = "rig", "ball"
    sway(rig, ["thigh_l"])
    return rig, ball


@pytest.mark.parametrize("seed", range(2))
def test_no_key_that_the_user_made_is_ever_lost(shot, tmp_path, seed):
    animator, story = Animator(seed, tmp_path), []
    for _ in range(24):
        story.append(animator.act())
        assert animator.made <= saved_values(), story
    assert animator.made


def test_a_failure_at_the_last_step_leaves_an_edited_bake_playing(shot):
    rig, ball = shot
    api.bake()
    curves_of(rig.animation_data.nla_tracks["AVA Bake"].strips[0].action)[1].keyframe_points[3].co.y = 0.3
    sway(rig, ["shin_l"])
    ball.delta_location = np.array([0.3, 0, 0])
    played, before = performance(rig, ball), whole_state()
    with pytest.raises(InjectedError):
        Saboteur(rigging.lifecycle.unrig.__code__).bake()
    assert whole_state() == before
    assert_alike(played, performance(rig, ball), 1e-6, 0.001)


def test_a_handler_that_deletes_one_agent_leaves_the_others_bake(shot, scene):
    rig, ball = shot
    other = watcher(scene, FRAMES, location=(3, 0, 0))
    api.bake()
    played = performance(rig, ball)

    def delete_other(scene, depsgraph):
        if not rigging.is_baked(rig) and "Mannequin" in bpy.data.objects:
            bpy.data.objects.remove(other)

    bpy.app.handlers.frame_change_post.append(delete_other)
    try:
        with pytest.raises(api.AvaError, match="Another add-on deleted"):
            api.bake()
    finally:
        bpy.app.handlers.frame_change_post.remove(delete_other)
    assert rigging.is_baked(rig) and not rig.pose.bones["head"].constraints
    assert_alike(played, performance(rig, ball), 1e-6, 0.001)
