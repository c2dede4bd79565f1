"""CI's check that no test was skipped on every Blender."""

import runpy
from pathlib import Path

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "ran_somewhere.py"))


def report(path, ran, skipped):
    cases = [f'<testcase classname="tests.{name}" name="test"/>' for name in ran]
    cases += [f'<testcase classname="tests.{name}" name="test"><skipped message="old"/></testcase>' for name in skipped]
    path.write_text(f"<testsuite>{''.join(cases)}</testsuite>")
    return str(path)


def test_only_what_ran_nowhere_and_needs_no_window_is_named(tmp_path):
    first = report(tmp_path / "first.xml", ["core"], ["new", "never", "window.sitting", "windows.zip"])
    second = report(tmp_path / "second.xml", ["new"], ["never", "window.sitting"])
    assert TOOL["ran_nowhere"]([first, second]) == {"tests.never.test": "old"}
