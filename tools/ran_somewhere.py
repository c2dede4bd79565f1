"""Fails if a test was skipped in every one of the runs whose JUnit reports are given.

ran_somewhere.py REPORT.xml...
"""

import os
import sys
from collections.abc import Iterable
from xml.etree import ElementTree

# These need Windows or a window.
EXCUSED_FOLDERS = ("tests.windows.", "tests.window.")
# Other people's rigs and tracks may not be passed on, so a machine can lack them.
NO_SAMPLES = "set AVA_SAMPLES"


def ran_nowhere(reports: Iterable[str]) -> dict[str, str]:
    """Each such test, with its reason for skipping."""
    ran, skipped = set(), {}
    for report in reports:
        for case in ElementTree.parse(report).iter("testcase"):
            name = f"{case.get('classname')}.{case.get('name')}".removeprefix(".")
            if (skip := case.find("skipped")) is None:
                ran.add(name)
            else:
                skipped[name] = skip.get("message", "")
    return {name: why for name, why in skipped.items() if name not in ran and not name.startswith(EXCUSED_FOLDERS)}


def main(reports: list[str]) -> None:
    missed = ran_nowhere(reports)
    if not os.environ.get("AVA_SAMPLES"):
        unsampled = [name for name, why in missed.items() if why.startswith(NO_SAMPLES)]
        print(f"{len(unsampled)} tests did not run, since AVA_SAMPLES is not set.")
        missed = {name: why for name, why in missed.items() if name not in unsampled}
    if missed:
        sys.exit("These tests ran nowhere:\n" + "\n".join(f"  {name}: {why}" for name, why in missed.items()))


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
