"""Chat conversations, scored end to end through the real assistant with no model.

A turn is right if the places and days that were really answered are those of its label and no others.
It is wrong if something else is answered with no doubt shown, hedged if doubt is shown, and otherwise
declined. Talk is right if it gets a line with no lookup, question or proposal.
"""

import argparse
import asyncio
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from agent.chat import Chat, Sender
from agent.domain.clock.facts import TimeFacts
from agent.domain.errors import Unanswerable
from agent.domain.folding import fold
from agent.domain.period import Grain
from agent.domain.question import Focus
from agent.domain.resolving import period_of
from agent.domain.weather.usual import UsualFacts
from agent.languages import languages
from agent.languages.locale import Locale
from agent.nodes import remarks
from agent.sources.places.ranking import kilometres
from benchmarks.table import Row, print_table
from tests.clock import FakeClock
from tests.shared_data import SHARED
from tests.talk import Talk

NOW = datetime(2027, 1, 13, 12, tzinfo=UTC)
_SAME_PLACE_KM = 25
_AT_A_TIME = 4
_PICKS_A_DAY = (Focus.WARMEST, Focus.COLDEST, Focus.DRIEST, Focus.WETTEST, Focus.BEST_WINDOW)
_VERDICTS = ("right", "wrong", "hedged", "declined")


@dataclass(frozen=True)
class Score:
    language: str
    kind: str
    verdict: str
    shows_doubt: bool
    detail: str


def doubts() -> re.Pattern[str]:
    """The sentences that label a guess, in every language."""
    sentences = []
    for code in languages():
        locale = Locale(code)
        sentences += [locale.say(remarks.TOOK_AS, reading="\0"), locale.say(remarks.LEFT_OUT, words="\0")]
    return re.compile("|".join(re.escape(sentence).replace("\0", ".*") for sentence in sentences))


def days_between(first, last):
    return {first + timedelta(offset) for offset in range((last - first).days + 1)}


def days_answered(result):
    """A night may run into the next day."""
    facts = result.facts
    if isinstance(facts, UsualFacts):
        return set(facts.days)
    if result.target.when is None and len(result.question.targets) > 1:
        return {facts.place.local(NOW).date()}  # the card compares the places as they are now
    period = getattr(facts, "period", None) or period_of(result.target.when, facts.place.local(NOW))
    is_a_night = period.grain is Grain.HOURS and period.start.hour >= 18
    slack = timedelta(hours=12 if is_a_night else 6 if period.grain is Grain.HOURS else 0, seconds=1)
    return days_between(period.start.date(), max(period.start, period.end - slack).date())


async def is_labelled(place, label, places):
    """By its name and whatever region or country the label adds, or by lying where the label's name does."""
    name, *regions = (label.get("place") or label["en"]).split(", ")
    regions += filter(None, (label.get("region"), label.get("country")))
    names = {fold(one) for own in (place.name, place.stands_for or {}) for one in own.values()}
    if fold(name) in names and not regions:
        return True
    around = {fold(one) for own in (place.region, place.country) if own for one in own.values()}
    if fold(name) in names and around.issuperset(map(fold, regions)):
        return True
    try:
        return kilometres(await places.resolve(", ".join([name, *regions])), place) <= _SAME_PLACE_KM
    except Unanswerable:
        return False


async def covers(turn, results, places):
    def key(day):
        return (day.month, day.day) if turn["kind"] == "typical" else day

    if any(isinstance(one.facts, UsualFacts) != (turn["kind"] == "typical") for one in results):
        return False
    wanted = [days_between(*map(date.fromisoformat, (one["from"], one["to"]))) for one in turn["about"]]
    wanted = [set(map(key, days)) - {(2, 29)} for days in wanted]
    missing = [set(days) for days in wanted]
    for result in results:
        own = [
            at
            for at, label in enumerate(turn["about"])
            if await is_labelled(result.facts.place, label, places)
        ]
        days = set(map(key, days_answered(result))) - {(2, 29)}
        if not days <= set().union(*(wanted[at] for at in own)):
            return False
        for at in own:
            missing[at] = set() if result.question.focus in _PICKS_A_DAY else missing[at] - days
    return not any(missing)


async def is_right(turn, reply, results, places):
    clocks = [one for one in results if isinstance(one.facts, TimeFacts)]
    if turn["kind"] != "time":
        weather = [one for one in results if one not in clocks and hasattr(one.facts, "place")]
        return bool(weather) and await covers(turn, weather, places)
    shows = turn.get("shows") or []
    converted = {f"{one.facts.place.local(one.facts.period.start):%H:%M}" for one in clocks}
    is_shown = all(
        one in converted and one in reply.text for one in ([shows] if isinstance(shows, str) else shows)
    )
    spots = [spot for one in clocks for spot in (one.facts.place, one.facts.origin) if spot]
    for label in () if shows else turn.get("about") or ():
        is_shown = is_shown and any([await is_labelled(spot, label, places) for spot in spots])
    return bool(clocks) and len(clocks) == len(results) and is_shown


async def judge(turn, reply, results, places, shows_doubt):
    if turn["kind"] == "talk" and not reply.cards:
        is_fitting = reply.text and not (reply.tools or reply.buttons)
        return "right" if is_fitting else "declined"
    if not reply.cards:
        return "declined"
    if turn["kind"] != "talk" and await is_right(turn, reply, results, places):
        return "right"
    return "hedged" if shows_doubt else "wrong"


async def score(conversations) -> list[Score]:
    """A few at a time: the clock stands still, so the weather service's limit for a minute is soon met."""
    starts = range(0, len(conversations), _AT_A_TIME)
    return [
        one for start in starts for one in await score_together(conversations[start : start + _AT_A_TIME])
    ]


async def score_together(conversations) -> list[Score]:
    scores, doubt = [], doubts()
    with tempfile.TemporaryDirectory() as folder:
        async with Talk(Path(folder), FakeClock(NOW)) as talk:
            await talk.restart(QINGYU_LLM_PROVIDER="none")
            toolbox, places, shown = talk.core.tools.toolbox, talk.core.services.places, []
            show = toolbox.show

            async def watched(results, *arguments):
                shown.extend(results)
                return await show(results, *arguments)

            toolbox.show = watched
            for number, conversation in enumerate(conversations):
                chat, sender = Chat("test", str(number)), Sender(str(number), "Someone")
                if (await talk.say(f"/home {conversation['home']}", chat, sender)).asks:
                    await talk.say("1", chat, sender)
                said = [f"[{conversation['home']}]"]
                for turn in conversation["turns"]:
                    shown.clear()
                    reply = await talk.say(turn["text"], chat, sender)
                    said.append(turn["text"])
                    if turn["kind"] == "skip":
                        continue
                    results = [one for one in shown if one.facts is not None]
                    shows_doubt = bool(doubt.search(reply.note)) or len(results) < len(shown)
                    verdict = await judge(turn, reply, results, places, shows_doubt)
                    wanted = [" ".join(label.values()) for label in turn.get("about") or ()] or turn.get(
                        "shows"
                    )
                    got = [card.title or card.headline for card in reply.cards]
                    detail = f"{' → '.join(said)}\n    wanted {turn['kind']} {wanted or ''}\n"
                    detail += f"    got {got} {reply.note[:90]!r}"
                    scores.append(Score(conversation["lang"], turn["kind"], verdict, shows_doubt, detail))
    return scores


def rows(name, scores, least_right, most_wrong) -> Iterator[Row]:
    def summary(own):
        counts = Counter(one.verdict for one in own)
        return (
            ", ".join(f"{counts[verdict] / len(own):.1%} {verdict}" for verdict in _VERDICTS)
            + f" of {len(own)}"
        )

    for language in dict.fromkeys(one.language for one in scores):
        own = [one for one in scores if one.language == language]
        right = [one for one in own if one.verdict == "right"]
        wrong = sum(one.verdict == "wrong" for one in own)
        target = f"{least_right:.0%} right, at most {most_wrong:.0%} wrong"
        is_met = len(right) >= least_right * len(own) and wrong <= most_wrong * len(own)
        yield Row(f"{name}, {language}", summary(own), target, is_met)
        hedged = sum(one.shows_doubt for one in right) / max(1, len(right))
        yield Row(
            f"{name}, {language}, right answers that show doubt",
            f"{hedged:.1%}",
            "20% or less",
            hedged <= 0.2,
        )
        for kind in sorted({one.kind for one in own}):
            yield Row(f"{name}, {language}, {kind}", summary([one for one in own if one.kind == kind]))


def load(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def measure() -> list[Row]:
    shared = SHARED / "questions" / "conversations.jsonl"
    if not shared.exists():
        return [Row("conversations", "not measured: no shared/ folder beside the checkout")]
    return [*rows("shared conversations, tuned on", asyncio.run(score(load(shared))), 0.92, 0.01)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, help="conversations to score, against the target for fresh ones"
    )
    parser.add_argument("--misses", action="store_true", help="also list the turns that were not right")
    options = parser.parse_args()
    if not options.files:
        print_table(measure())
    for file in options.files:
        scored = asyncio.run(score(load(file)))
        for miss in (one for one in scored if options.misses and one.verdict != "right"):
            print(f"{miss.verdict}: {miss.detail}")
        print_table(rows(file.stem, scored, 0.85, 0.02))
