"""The same numbers give the same result, to the last bit."""

import numpy as np
from ava_perception.basics.geometry import heading_of


def test_a_heading_does_not_depend_on_where_its_vector_lies_in_memory():
    random = np.random.default_rng(0)
    vectors = [random.normal(size=(1 + count % 2, 3)) for count in range(3000)]
    fresh = [(copy := vector.copy(), heading_of(copy)) for vector in vectors]
    assert all(np.array_equal(heading, heading_of(vector)) for vector, heading in fresh)
