"""The manual is true to the tree."""

import re
import runpy
from pathlib import Path

import pytest
from ava_perception.simulation import presets

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_table_of_settings_is_up_to_date():
    tool = runpy.run_path(str(ROOT / "tools" / "settings_table.py"))
    assert tool["PAGE"].read_text(encoding="utf-8") == tool["page"](), "run tools/settings_table.py"


def test_the_example_preset_loads():
    example = re.search(
        r"```toml\n(.*?)```", (ROOT / "docs/reference/settings.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    profile = presets.loads(example.replace("mine.json", "paper.json"), presets.SHIPPED_FOLDER / "mine.toml")
    assert profile.priorities[0].context == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
    assert page == PAGES[0] or page.relative_to(ROOT).as_posix() in PAGES[0].read_text(encoding="utf-8")
