"""Rewrites the table at the end of docs/reference/settings.md from the declarations."""

from pathlib import Path

from ava_perception.basics.settings import Setting
from ava_perception.simulation.settings import SECTIONS

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference" / "settings.md"
MARK = "<!-- tools/settings_table.py writes the rest of this page. -->\n"


def row(name: str, setting: Setting) -> str:
    if setting.options:
        default, allowed = f"`{setting.default}`", ", ".join(f"`{option}`" for option in setting.options)
    elif isinstance(setting.default, str):
        default, allowed = "empty", "text"
    elif isinstance(setting.default, bool):
        default, allowed = str(setting.default).lower(), ""
    else:
        default, allowed = f"{setting.default:g} {setting.unit}".strip(), f"{setting.low:.10g} to {setting.high:.10g}"
    origin = "" if setting.origin == "ours" else f" ({setting.origin})"
    return f"| `{name}` | {default}{origin} | {allowed} | {setting.description} |"


def page() -> str:
    lines = [PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK]
    lines += ["| Setting | Default | Range | Means |", "|---|---|---|---|"]
    for section, settings in SECTIONS.items():
        lines += [f"| **{section.title()}** |", *(row(name, setting) for name, setting in settings.items())]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
