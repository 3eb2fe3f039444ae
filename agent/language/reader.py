"""Reads a message into queries. Declining is a normal outcome: the model then gets the message."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from agent.language.arithmetic import read_arithmetic
from agent.language.claims import is_report, sentences_of
from agent.language.clauses import Clause, split_clauses
from agent.language.follow_ups import completed, continued
from agent.language.lexicon import Tag, load_lexicon
from agent.language.pieces import LONGEST_TEXT
from agent.language.place_names import PlaceFinder
from agent.language.query import Focus, Intent, Query
from agent.language.standing_requests import is_standing, standing_query
from agent.language.time_phrases import settle_time_words, time_runs
from agent.language.time_questions import conversion, time_query
from agent.language.tokens import CITY, Token, tokenise
from agent.language.weather_questions import is_about_weather, is_weather_question, weather_query
from agent.places.gazetteer import Gazetteer

MOST_PLACES = 5
_EDGE_WORDS = (Tag.AT, Tag.FOR, Tag.TO, Tag.PARTICLE, Tag.STOP, Tag.PAUSE, Tag.MARK, Tag.ASK, Tag.BRIDGE)


class Reader:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._lexicon = load_lexicon()
        self._finder = PlaceFinder(gazetteer)

    def read(
        self, text: str, previous: Query | None = None, awaiting_place: bool = False
    ) -> tuple[Query, ...]:
        """One query for each question, and none unless all of them are understood."""
        return self._read(text, previous, awaiting_place, loosely=False)

    def read_loosely(self, text: str, previous: Query | None = None) -> tuple[Query, ...]:
        """The best guess at a message that does ask about weather or time. Other talk still gives none."""
        return self.read(text, previous) or self._read(text, previous, awaiting_place=False, loosely=True)

    def read_arguments(self, text: str) -> Query:
        """A command's or a tool's arguments: words that are not a period or a focus are the place."""
        if len(text) > LONGEST_TEXT:
            return Query(Intent.WEATHER, (text,))
        if self._is_whole_name(text):
            return Query(Intent.WEATHER, (text.strip(),))
        clause = self._as_arguments(text)
        places = self._places(clause, loosely=True) or ()
        is_timed = any(mention.hour is not None for mention in clause.mentions)
        is_between_clocks = len(places) + clause.has(Tag.HERE) > 1 and not clause.has(Tag.AND)
        if is_timed and is_between_clocks and not clause.cues(Intent.WEATHER):
            return conversion(clause)
        if (focuses := clause.focuses(Intent.TIME)) and not clause.cues(Intent.WEATHER):
            return Query(Intent.TIME, tuple(place.typed for place in clause.places), clause.when, focuses[0])
        return replace(weather_query(clause), places=places)

    def is_yes(self, text: str) -> bool:
        return self._answer(text) == "yes"

    def is_no(self, text: str) -> bool:
        return self._answer(text) == "no"

    def ordinal(self, text: str) -> int | None:
        """Which of some choices the message picks, counted from 1."""
        answer = self._answer(text)
        return int(answer) if answer and answer.isdigit() and int(answer) else None

    def is_here(self, text: str) -> bool:
        tokens = self._tokens(text.replace("_", " ")) if len(text) <= LONGEST_TEXT else []
        is_placeholder = self._answer(text.replace("_", " ")) == "nowhere"
        return is_placeholder or (
            any(token.has(Tag.HERE) for token in tokens) and not any(token.is_name for token in tokens)
        )

    def reports_conditions(self, words: str) -> bool:
        """Whether a model's answer states the present or coming weather, or the time."""
        return any(is_report(self._tokens(sentence)) for sentence in sentences_of(words))

    def _answer(self, text: str) -> str | None:
        """What a whole message of a word or two comes to, if its words agree."""
        scan = self._lexicon.scan(text[:LONGEST_TEXT])
        answers: set[str] = set()
        index = 0
        while index < len(scan.pieces):
            matches = list(scan.matches(self._lexicon.answers, index))
            if not matches:
                return None
            index, answer, slots = max(matches, key=lambda match: match[0])
            answers.add(answer.format_map(slots))
        answers.discard("")
        return answers.pop() if len(answers) == 1 and len(text) <= LONGEST_TEXT else None

    def _tokens(self, text: str) -> list[Token]:
        return settle_time_words(tokenise(text, self._lexicon, self._finder.look_up))

    def _read(
        self, text: str, previous: Query | None, awaiting_place: bool, loosely: bool
    ) -> tuple[Query, ...]:
        if len(text) > LONGEST_TEXT:
            return ()
        if expression := read_arithmetic(text, self._lexicon):
            return (Query(Intent.CALC, expression=expression),)
        previous = previous if previous and previous.intent is not Intent.CALC else None
        if awaiting_place and (names := self._place_answer(text)):
            return (replace(previous or Query(Intent.WEATHER), places=names),)
        queries: list[Query] = []
        for clause in split_clauses(text, self._tokens(text), self._finder):
            if query := self._query(
                clause, queries[-1] if queries else previous, bool(queries), awaiting_place, loosely
            ):
                queries.append(query)
            elif not loosely:
                return ()
        return _sharing_places(queries)

    def _query(
        self,
        clause: Clause,
        previous: Query | None,
        is_same_message: bool,
        awaiting_place: bool,
        loosely: bool,
    ) -> Query | None:
        if (
            clause.has(Tag.VETO)
            or len(clause.places) > MOST_PLACES
            or (clause.may_hide_place_or_day and not loosely)
        ):
            return None
        places = self._places(clause, loosely)
        if is_standing(clause):
            query = standing_query(clause)
        elif is_about_weather(clause):
            query = weather_query(clause) if is_weather_question(clause, loosely) else None
        elif query := time_query(clause, loosely, follows_time=previous is not None):
            places = query.places
        elif clause.cues(Intent.TIME) or places is None or clause.has(Tag.VAGUE):
            return None
        else:
            return (
                continued(clause, places, previous, awaiting_place)
                if previous
                else _bare_place(clause, places)
            )
        if query is None or places is None:
            return None
        if vague := [word.typed for word in clause.words if word.has(Tag.VAGUE)]:
            # Handed on as the period, so that the reply says it could not be read.
            query = replace(query, when=" ".join(vague)) if query.intent is Intent.WEATHER else None
        query = query and replace(query, places=places)
        return completed(query, clause, previous, is_same_message) if query and previous else query

    def _places(self, clause: Clause, loosely: bool) -> tuple[str, ...] | None:
        """None where it is unclear how several names belong together."""
        names = [place.typed for place in clause.places[:1]]
        for left, right in pairwise(clause.places):
            between = [word for word in clause.words if left.end <= word.start < right.start]
            is_listed = not between or any(
                word.has(Tag.AND, Tag.THAN, Tag.FOLLOW, Tag.PAUSE) for word in between
            )
            if len(clause.mentions) > 1 and any(word.when for word in between) and not loosely:
                return None
            if is_listed or clause.has(Tag.FOLLOW, Tag.COMPARE):
                names.append(right.typed)
            elif self._finder.is_qualifier(right.typed) and not any(
                word.when or word.has(Tag.TO) for word in between
            ):
                names[-1] = f"{names[-1]}, {right.typed}"
            elif self._finder.is_qualifier(left.typed) and left.is_introduced and right.is_introduced:
                names[-1] = f"{right.typed}, {names[-1]}"
            elif loosely:
                names.append(right.typed)
            else:
                return None
        return tuple(dict.fromkeys(names))

    def _is_whole_name(self, text: str) -> bool:
        """True of a town called Nice or Hot Springs, but not of one called Sunrise."""
        tokens = self._tokens(text)
        is_reserved = any(token.when or token.has(Tag.TOPIC, Tag.HERE, Tag.STRONG) for token in tokens)
        found = self._finder.look_up(text.strip())
        return (
            found is not None
            and not is_reserved
            and (found[1] >= CITY or not any(token.cue for token in tokens))
        )

    def _place_answer(self, text: str) -> tuple[str, ...]:
        """After "Where?", a few unknown words are a place even if the gazetteer lacks them."""
        if self._answer(text):
            return ()
        name = text.strip().rstrip(".!。！")
        tokens = self._tokens(name)
        if any(token.has(Tag.COURTESY, Tag.VETO, Tag.ASK, Tag.PERSON, Tag.REMARK) for token in tokens):
            return (name,) if (self._finder.look_up(name) or (None, 0))[1] >= CITY and len(name) > 3 else ()
        is_name = all(token.is_name or token.has(Tag.JOINT, Tag.PAUSE, Tag.LANDMARK) for token in tokens)
        if (
            is_name
            and any(token.is_name for token in tokens)
            and len(name.split()) <= 4
            and len(tokens) <= 10
        ):
            return tuple(place.typed for place in self._finder.name(name, tokens))
        return (name,) if self._is_whole_name(name) else ()

    def _as_arguments(self, text: str) -> Clause:
        tokens = self._tokens(text)
        found, _ = self._finder.find(text, tokens)
        named = {token for token in tokens for place in found if place.start <= token.start < place.end}
        timed = {token for run in time_runs([token for token in tokens]) for token in run} - named
        cues = [token for token in tokens if token.cue and token not in named]

        def parts_names(token: Token) -> bool:
            is_town = (
                token in cues
                and not token.has(Tag.STRONG, Tag.TOPIC)
                and not found
                and self._is_whole_name(token.typed)
            )
            is_word = (
                token in timed
                or token.cue
                or token.has(Tag.AND, Tag.HERE, Tag.AT, Tag.TO, Tag.THAN, Tag.ASK, Tag.WHEN)
            )
            return token not in named and bool(is_word) and not is_town

        runs = [_inner(list(run), named) for is_word, run in groupby(tokens, parts_names) if not is_word]
        runs = [
            run
            for run in runs
            if run
            and (
                any(token.is_name or token.has(Tag.NUMBER) or token in named for token in run)
                or (not found and self._finder.look_up(text[run[0].start : run[-1].end]))
            )
        ]
        places = [place for run in runs for place in self._finder.name(text, run)]
        inside = {token for run in runs for token in run}
        return Clause(text, tokens, places, [token for token in tokens if token not in inside])


def _inner(run: list[Token], named: set[Token]) -> list[Token]:
    while run and run[0] not in named and run[0].has(*_EDGE_WORDS):
        run = run[1:]
    while run and run[-1] not in named and run[-1].has(*_EDGE_WORDS):
        run = run[:-1]
    return run


def _bare_place(clause: Clause, places: tuple[str, ...]) -> Query | None:
    """A city's name, alone or with a day, asks for its weather."""
    is_city = bool(places) and all(
        (place.population or 0) >= CITY or (place.population is not None and place.looks_like_name)
        for place in clause.places
    )
    is_bare = all(
        word.when or word.has(Tag.STOP, Tag.PAUSE, Tag.MARK, Tag.BRIDGE, Tag.AND, Tag.FOLLOW)
        for word in clause.words
    )
    return Query(Intent.WEATHER, places, clause.when) if is_city and is_bare else None


def _sharing_places(queries: Sequence[Query]) -> tuple[Query, ...]:
    """In "time and weather in Oslo" the place comes last."""
    if (
        len(queries) == 2
        and not queries[0].places
        and not queries[0].when
        and queries[0].focus is Focus.GENERAL
    ):
        queries = [replace(queries[0], places=queries[1].places), queries[1]]
    return tuple(dict.fromkeys(queries))
