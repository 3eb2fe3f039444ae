"""Writes the settings page and the example settings file from the table that the program reads."""

from collections.abc import Iterator
from pathlib import Path

from bots.setting_table import SECTIONS, Setting

ROOT = Path(__file__).resolve().parents[1]

INTRODUCTION = """\
# Settings

<!-- Written by `make settings` from bots/setting_table.py. -->

Each setting is taken from the first of these that gives it a value. An empty value counts as unset.

1. The environment.
2. A systemd credential of the same name, which is a file in `$CREDENTIALS_DIRECTORY`.
3. The settings file: `.env` in the current folder, or `/etc/qingyu/qingyu.env` for the
   [system service](operating.md).

```sh
TELEGRAM_BOT_TOKEN=123456:your-token
QINGYU_ALLOW=telegram:1234567,telegram:-1009876543210
QINGYU_TIMEZONE=Asia/Shanghai
```

The file is UTF-8. Quotes, spaces around `=`, `export`, comments and Windows line ends are accepted, and `$`
is not expanded. A wrong value exits 2 with one line that names the setting; a misspelt name draws a warning.
Restart the bot after a change. [Models](models.md) lists each provider's address and model.\
"""


def _default(setting: Setting) -> str:
    return f"`{setting.default}`" if setting.default else setting.otherwise


def page() -> Iterator[str]:
    yield INTRODUCTION
    for title, settings in SECTIONS.items():
        yield f"\n## {title}\n\n| Setting | Default | Meaning |\n|---|---|---|"
        yield from (f"| `{setting.name}` | {_default(setting)} | {setting.meaning} |" for setting in settings)


def example() -> Iterator[str]:
    yield "# Qingyu's settings, with their defaults. Remove the # before a name to set it."
    for title, settings in SECTIONS.items():
        yield f"\n### {title}"
        for setting in settings:
            otherwise = f" Default: {setting.otherwise}." if setting.otherwise else ""
            yield f"\n# {setting.meaning.replace('`', '')}{otherwise}\n#{setting.name}={setting.default}"


def generated_files() -> dict[Path, str]:
    files = {"docs/settings.md": page(), "deploy/qingyu.env.example": example()}
    return {ROOT / name: "\n".join(lines) + "\n" for name, lines in files.items()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
