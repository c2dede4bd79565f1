"""General code needs no game."""

import pytest
from ava_perception import api
from ava_perception.basics.progress import finish
from ava_perception.blender.data import games
from ava_perception.blender.demos import catch
from ava_perception.blender.explainer.story import story_of
from ava_perception.blender.props import is_generated


@pytest.fixture
def without_football(scene):
    games.plug_in(no_game := games.SceneGame())
    yield
    games.unplug(no_game)


def test_a_catch_bakes_and_is_explained_without_football(scene, without_football):
    catch.build(scene)
    scene.frame_end = 10 * scene.render.fps
    api.bake()
    assert any(map(is_generated, scene.objects))
    captions = finish(story_of(scene, scene.frame_start, scene.frame_end)).captions
    assert any(caption.startswith("Reached") for caption in captions)
