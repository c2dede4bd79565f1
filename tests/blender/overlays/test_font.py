"""Labels can name a thing in any script."""

from ava_perception.blender.overlays import font


def test_each_letter_has_a_shape_of_its_own(scene):
    letters = "Aя守門골ยมחבبلकग"
    assert len({font.outline(letter)[0].tobytes() for letter in letters}) == len(letters)
