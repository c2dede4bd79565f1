"""The manual is true to the tree."""

import re
import runpy
from pathlib import Path

import pytest
from ava_perception.files import presets

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_table_of_settings_is_up_to_date():
    tool = runpy.run_path(str(ROOT / "tools" / "settings_table.py"))
    assert tool["PAGE"].read_text(encoding="utf-8") == tool["page"](), "run tools/settings_table.py"


def test_the_example_preset_loads():
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "settings.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    profile = presets.loads(example.replace("mine.json", "paper.json"), presets.SHIPPED_FOLDER / "mine.toml")
    assert profile.priorities[0].context == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page == PAGES[0] or f"docs/{page.name}" in PAGES[0].read_text(encoding="utf-8")
