"""The commands that need no platform: `chat`, `ask` and `understand`."""

import asyncio
import json
import sys
from contextlib import closing

from agent.domain.period import Clock
from bots.settings import Settings
from bots.terminal import PLATFORM, Terminal


async def chat(settings: Settings, clock: Clock, trace: bool) -> int:
    from bots.app.core import open_core

    async with open_core(settings, clock) as core, asyncio.TaskGroup() as tasks:
        terminal = Terminal(core.assistant, trace=trace)
        scheduling = tasks.create_task(core.scheduler([PLATFORM], terminal.post).run())
        await terminal.chat()
        scheduling.cancel()
    return 0


async def ask(settings: Settings, clock: Clock, text: str, chat_id: str | None, as_json: bool) -> int:
    if not text.strip():
        print('Nothing to answer. Try: qingyu ask "weather in Paris tomorrow"', file=sys.stderr)
        return 1
    from bots.app.core import open_assistant

    async with open_assistant(settings, clock) as assistant:
        await Terminal(assistant, chat_id).ask(text, as_json)
    return 0


def understand(trace: bool = False) -> int:
    """Each line stands alone. Of two questions in a line, the first is shown."""
    from agent.domain.question import Intent
    from agent.reading.reader import Reader
    from agent.reading.situation import Speaker
    from agent.sources.places.gazetteer import Gazetteer

    with closing(Gazetteer()) as gazetteer:
        reader = Reader(gazetteer)
        for line in sys.stdin:
            read = reader.read(line.strip(), speaker=Speaker(may_mistype=True))
            query = next(iter(read.questions), None)
            reading = {
                "intent": query
                and (query.intent if query.intent in (Intent.TIME, Intent.CALC) else Intent.WEATHER),
                "place": next(iter(query.places), None) if query else None,
                "when": query.when.words if query and query.when and query.when.words else None,
            }
            details = {
                "kind": query and query.intent,
                "mentions": [mention.typed for mention, _ in read.roles],
                "roles": [role for _, role in read.roles],
                "confidence": round(read.confidence, 2),
            }
            # Programs rely on the three keys, so they get more only when they ask.
            shown = reading | details if trace or sys.stdout.isatty() else reading
            print(json.dumps(shown, ensure_ascii=False), flush=True)
    return 0
