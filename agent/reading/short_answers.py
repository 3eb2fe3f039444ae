"""Messages of a word or two that answer the bot: yes, no, "the second one"."""

from agent.reading.lexicon import lexicon_for
from agent.reading.pieces import LONGEST_TEXT


def short_answer(text: str, language: str | None = None) -> str | None:
    """The key in the word files' [answers] that the whole message comes to, if its words agree."""
    if len(text) > LONGEST_TEXT:
        return None
    lexicon = lexicon_for(text, language)
    answers = set(lexicon.scan(text).rewritten(*lexicon.answers) or ())
    answers -= {"no"} if "other" in answers else set()  # "no, the other one"
    return answers.pop() if len(answers) == 1 else None
