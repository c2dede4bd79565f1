"""Q-tables as text and as files."""

import json

import numpy as np
import pytest
from ava_perception.basics.errors import AvaError
from ava_perception.files import q_tables
from ava_perception.perception.regulation.homeostasis import TABLE_SHAPE

TABLE = np.random.default_rng(0).normal(size=TABLE_SHAPE)


def changed(**changes):
    data = json.loads(q_tables.dumps(TABLE)) | changes
    return json.dumps({key: value for key, value in data.items() if value is not None})


def with_entry(value):
    values = TABLE.tolist()
    values[1][2][3][4] = value
    return changed(values=values)


def test_a_table_and_its_curve_survive_a_file_exactly(tmp_path):
    path = tmp_path / "table.json"
    q_tables.write(path, TABLE, np.array([0.5, 1.0]))
    assert np.array_equal(q_tables.read(path), TABLE)
    assert q_tables.curve_in(q_tables.read_text(path), "table") == [0.5, 1.0]


def test_a_byte_order_mark_and_windows_line_ends_load(tmp_path):
    text = "\ufeff" + q_tables.dumps(TABLE).replace("\n", "\r\n")
    (tmp_path / "table.json").write_bytes(text.encode())
    assert np.array_equal(q_tables.read(tmp_path / "table.json"), TABLE)
    assert np.array_equal(q_tables.loads(text, "pasted"), TABLE)


BAD = {
    "unknown key 'colour'": changed(colour=1),
    "newer format 99": changed(format=99),
    "no format number": changed(format=None),
    "no 'values'": changed(values=None),
    "'values' has the wrong shape": changed(values=TABLE[1:].tolist()),
    r"'values\[0\]\[0\]\[0\]' has the wrong shape": changed(values=TABLE[..., 1:].tolist()),
    r"'values\[1\]\[2\]\[3\]\[4\]' is nan": with_entry(float("nan")),
    "is inf": with_entry(float("inf")),
    "is 1000": with_entry(10**400),
    "is True": with_entry(True),
    "is '1'": with_entry("1"),
    "'curve'": changed(curve=[2]),
    "not a Q-table": "[]",
    "not valid JSON": "[" * 100_000,
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_table_is_refused_by_name(cause):
    with pytest.raises(AvaError, match=f"'mine.json'.*{cause}"):
        q_tables.loads(BAD[cause], "mine.json")


def test_a_missing_or_binary_file_is_refused(tmp_path):
    with pytest.raises(AvaError, match="Cannot read"):
        q_tables.read(tmp_path / "missing.json")
    (tmp_path / "binary.json").write_bytes(b"\xff\xfe\x00\x80")
    with pytest.raises(AvaError, match="not valid JSON"):
        q_tables.read(tmp_path / "binary.json")
