from dataclasses import replace

from agent.domain import resolving
from agent.domain.question import Intent, Question, targets_at
from agent.domain.when import When
from agent.reading.periods import read_when


def weather(*places, when=None, intent=Intent.WEATHER, **fields):
    return Question(intent, targets_at(places, read_when(when)), **fields)


def time(*places, **fields):
    return weather(*places, intent=Intent.TIME, **fields)


def meant(question):
    """Without the wording of its periods, or a tense that only confirms them."""

    def bare(when):
        if when is None or not when.phrases:
            return when
        return When(
            "", tuple(replace(one, tense=None) if one.tense == "future" else one for one in when.phrases)
        )

    return replace(question, targets=tuple(replace(one, when=bare(one.when)) for one in question.targets))


def reads_as(reading, *questions):
    assert [*map(meant, reading.questions)] == [*map(meant, questions)], reading.explanation
    return True


def is_talk(reading):
    """Not even a guess is made."""
    assert not (reading.questions or reading.guess), reading.explanation
    return True


def resolve_period(words, now):
    return resolving.period_of(read_when(words), now)


def time_of_day(words):
    return resolving.time_of_day(read_when(words) or When(words))
