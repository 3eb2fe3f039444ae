"""What the form adds, on the turns of the shared conversations that the reader leaves to the model.

Only the form goes to the real model, a 1.7B one that knows English alone; talk gets a fixed line. It stops
when the seconds given on the command line are spent. A file named after them replaces the shared one.
`-v` lists the turns.
"""

import asyncio
import json
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path

import httpx

from agent.chat import Chat, Route, Sender
from agent.domain.weather.spans import dates_of
from benchmarks.table import Row, print_table
from tests.live.ollama import LARGE, real_ollama
from tests.shared_data import SHARED
from tests.talk import Talk

NOW = datetime(2027, 1, 13, 12, tzinfo=UTC)
CONVERSATIONS = SHARED / "questions" / "conversations.jsonl"
VERDICTS = ("right", "wrong card", "declined")


def _verdict(turn, results):
    """A card is right if it has the labelled places and days. A night may run into the next day."""
    facts = [result.facts for result in results if result.place]
    if not facts:
        return "right" if turn["kind"] == "talk" else "declined"

    def fits(one, about):
        days = [day.isoformat() for day in dates_of(one.period)]
        is_then = "from" not in about or (days[0] == about["from"] and about["to"] in days[-2:])
        return (about.get("en") or about["place"].partition(",")[0]) in one.place.name.values() and is_then

    wanted = turn.get("about", ())
    is_kind = all((result.question.intent == "time") == (turn["kind"] == "time") for result in results)
    is_covered = all(any(fits(one, about) for one in facts) for about in wanted)
    return "right" if is_kind and is_covered and len(facts) == len(wanted) else "wrong card"


async def _turns(talk, conversation):
    """Each turn's route, and the results that it showed."""
    toolbox, shown, outcomes = talk.core.tools.toolbox, [], []
    show = type(toolbox).show
    toolbox.show = lambda results, *rest: shown.extend(results) or show(toolbox, results, *rest)
    who = Chat("test", "1"), Sender("1", "Asker")
    if conversation.get("home"):
        await talk.say(f"/home {conversation['home']}", *who)
    for turn in conversation["turns"]:
        shown.clear()
        outcomes.append(((await talk.say(turn["text"], *who)).route, list(shown)))
    return outcomes


def _conversations(conversations):
    """By language, since a change of language makes the server read its examples again."""
    lines = conversations.read_text(encoding="utf-8").splitlines()
    return sorted(map(json.loads, lines), key=lambda conversation: conversation["lang"])


async def _without_and_with(folder, conversation, form):
    """Each conversation has its own services: the clock stands still, so their limits would soon be met."""
    async with Talk(folder / "plain", lambda: NOW) as plain, Talk(folder / "helped", lambda: NOW) as helped:
        await plain.restart(QINGYU_LLM_PROVIDER="none")
        await helped.restart(QINGYU_LLM_CONTEXT="2048", QINGYU_LLM_TIMEOUT="300", QINGYU_TURN_TIMEOUT="400")
        helped.model.forms.extend([form] * 100)
        return await _turns(plain, conversation), await _turns(helped, conversation)


async def _measure(url, folder, seconds, conversations):
    counts, waits, deadline = defaultdict(Counter), [], time.monotonic() + seconds
    async with httpx.AsyncClient(timeout=300, trust_env=False) as http:

        async def relayed(request):
            began = time.monotonic()
            answer = await http.post(f"{url}/api/chat", json={**request, "model": LARGE, "stream": False})
            waits.append(time.monotonic() - began)
            return answer.json()["message"]["content"]

        for number, conversation in enumerate(_conversations(conversations)):
            if time.monotonic() > deadline:
                break
            both = await _without_and_with(folder / str(number), conversation, relayed)
            for turn, (route, alone), (_, aided) in zip(conversation["turns"], *both, strict=True):
                if route is Route.FALLBACK and turn["kind"] in ("forecast", "time", "talk"):
                    verdicts = _verdict(turn, alone), _verdict(turn, aided)
                    for setting, verdict in zip(("no model", "the form"), verdicts, strict=True):
                        counts[conversation["lang"], turn["kind"] == "talk", setting][verdict] += 1
                    if "-v" in sys.argv:
                        print(*verdicts, turn["text"], [dict(one.use.args) for one in aided], flush=True)
    rows = [
        Row(
            f"{'Talk' if is_talk else 'Questions'} left to the model, {language}, with {setting}",
            ", ".join(f"{count[verdict]} {verdict}" for verdict in VERDICTS),
        )
        for (language, is_talk, setting), count in sorted(counts.items())
    ]
    return [*rows, Row(f"One form, mean of {len(waits)}", f"{sum(waits) / max(len(waits), 1):.1f} s")]


def measure(seconds=600, conversations=CONVERSATIONS) -> list[Row]:
    if not conversations.exists():
        return [Row("The model's form", "not measured: the shared conversations are absent")]
    with real_ollama(with_large=True) as url, tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(url, Path(folder), seconds, conversations))


if __name__ == "__main__":
    given = [each for each in sys.argv[1:] if each != "-v"]
    print_table(measure(*map(float, given[:1]), *map(Path, given[1:])))
