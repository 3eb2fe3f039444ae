"""The log: one line a turn, and no secret in any line."""

import json
import logging
import re
import sys
import threading
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from bots.delivery.dispatcher import TurnRecord

log = logging.getLogger(__name__)

# Shorter ones, such as the "none" that a local server takes for a key, would blank ordinary words.
_SHORTEST_SECRET = 6
_SECRET_SHAPES = (
    r"\d{5,}(?::|%3A)[\w-]{30,}",  # any Telegram token
    r"(?<=\d/)[\w-]{60,}",  # a Discord interaction's token, in its URL
    r"(?<=://)[^/\s]+(?=@)",  # a user and password
    r"(?<=apikey=)[^&\s]+",
)


def redact(text: str, secrets: Iterable[str]) -> str:
    return _pattern_for(frozenset(secrets)).sub("[secret]", text)


@lru_cache(maxsize=1)
def _pattern_for(secrets: frozenset[str]) -> re.Pattern[str]:
    known = {
        form for secret in secrets if len(secret) >= _SHORTEST_SECRET for form in (secret, quote(secret))
    }
    patterns = (*map(re.escape, sorted(known, key=len, reverse=True)), *_SECRET_SHAPES)
    return re.compile("|".join(patterns))


class RedactingFormatter(logging.Formatter):
    """Works on the finished text, so tracebacks and other libraries' messages are covered."""

    def __init__(self, layout: str, secrets: Iterable[str]) -> None:
        super().__init__(layout, datefmt="%Y-%m-%d %H:%M:%S")
        self._secrets = frozenset(secrets)

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record), self._secrets)


def start_logging(level: str, secrets: Iterable[str] = (), *, timestamps: bool = False) -> None:
    """`level` is for our own loggers. Below warnings, the libraries print tokens and people's messages."""
    handler = logging.StreamHandler(sys.stderr)
    layout = ("%(asctime)s " if timestamps else "") + "%(levelname)s %(message)s"
    handler.setFormatter(RedactingFormatter(layout, secrets))
    logging.basicConfig(level="ERROR" if level == "error" else "WARNING", handlers=[handler], force=True)
    for package in ("agent", "bots"):
        logging.getLogger(package).setLevel(level.upper())
    logging.captureWarnings(True)
    threading.excepthook = lambda crash: log.error("A thread crashed", exc_info=crash.exc_value)


def log_turn(turn: "TurnRecord", *, with_text: bool) -> None:
    line = (
        f"turn platform={turn.platform} kind={turn.kind} route={turn.route} outcome={turn.outcome} "
        f"seconds={turn.seconds:.3f} tools={','.join(turn.tools) or '-'}"
    )
    log.info("%s", f"{line} text={json.dumps(turn.text, ensure_ascii=False)}" if with_text else line)
