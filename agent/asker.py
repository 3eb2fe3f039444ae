"""Who is asking: the language, units and home that apply to one message."""

import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from agent.chat import Chat, Incoming, Kind
from agent.domain.errors import PlaceNeeded
from agent.domain.folding import fold
from agent.domain.place import HIDDEN_HOME, Name, Place
from agent.domain.weather.wind import WindUnit
from agent.languages import SOURCE_LANGUAGE, language_for
from agent.languages.locale import Locale, Units
from agent.languages.variants import variant_for
from agent.reading.script import is_written_in, language_of
from agent.sources.places.resolver import Places, Resolution, Surroundings
from agent.store.preferences import Choices, NamedPlace, Preferences, group_of, person_of


@dataclass(frozen=True)
class Asker:
    incoming: Incoming
    locale: Locale
    home: Place | None = None
    named: tuple[NamedPlace, ...] = ()  # their own, then the group's
    # Filled by `locate`: what each name, as it was typed, was taken to mean.
    resolutions: dict[str, Resolution] = field(default_factory=dict, compare=False)
    is_owner: bool = False
    around: Surroundings = field(default_factory=Surroundings)

    @property
    def runners_up(self) -> dict[str, Place]:
        """For a name as it was typed, a namesake that was nearly chosen instead."""
        return {typed: found.runner_up for typed, found in self.resolutions.items() if found.runner_up}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.named)

    @property
    def places(self) -> tuple[Place, ...]:
        """The person's home and named places."""
        return tuple(filter(None, (self.home, *(one.place for one in self.named))))

    def place_called(self, name: str) -> Place | None:
        return next((one.place for one in self.named if name_key(one.name) == name_key(name)), None)

    def in_units(self, choices: Iterable[str]) -> Self:
        """This asker with the units or the clock of `Question.units`, for one answer."""
        locale = self.locale
        for choice in choices:
            if choice in list(Units):
                locale = replace(locale, units=Units(choice))
            elif choice in list(WindUnit):
                locale = replace(locale, wind=WindUnit(choice))
            else:
                locale = replace(locale, twelve_hour=choice == "12h")
        return replace(self, locale=locale)

    @property
    def hides_home(self) -> bool:
        return self.home is not None and self.home.reference == HIDDEN_HOME

    async def locate(self, named: str | None, places: Places) -> Place:
        """The place that was named, else the home. A name of their own wins over a town's."""
        if own := self.place_called(named) if named else self.home:
            return own
        if not named:
            raise PlaceNeeded
        return await self.look_up(named, places)

    async def look_up(self, named: str, places: Places) -> Place:
        """A name on the map, with namesakes ranked by the home and by the conversation's other places."""
        # In a group, choosing the namesake next door would give a private home away.
        near = None if self.hides_home else self.home
        others = tuple(one for one in self.around.places if one != named)
        found = await places.choose(named, near, self.locale.language, replace(self.around, places=others))
        self.resolutions[named] = replace(found, is_among_others=bool(others))
        return found.place

    @property
    def runs_chat(self) -> bool:
        return self.incoming.sender.is_admin or not self.incoming.chat.is_group


class Askers:
    def __init__(self, preferences: Preferences, default: Locale, owners: Collection[str] = ()) -> None:
        """`owners` holds people, and platforms on which everyone is one."""
        self._owners = owners
        self._preferences = preferences
        self._default = default

    def of(self, incoming: Incoming, spoken_before: str | None = None, is_answer: bool = False) -> Asker:
        """`spoken_before` is the language of the turn that this message follows, or answers."""
        chat = incoming.chat
        own = self._preferences.of(person_of(incoming))
        group = self._preferences.of(group_of(chat)) if chat.is_group else Choices()
        evident = (
            spoken_before if is_answer else _language_of(incoming, spoken_before, self._default.language)
        )
        # What is posted to a whole group follows the group's defaults before its maker's settings.
        first, second = (group, own) if incoming.kind is Kind.SCHEDULED else (own, group)
        language = first.language or second.language or evident or self._default.language
        twelve_hour = second.twelve_hour if first.twelve_hour is None else first.twelve_hour
        units = first.units or second.units or self._default.units
        locale = Locale(language, units, first.wind or second.wind, bool(twelve_hour))
        home = own.home or group.home
        if own.home and chat.is_group and not self._preferences.home_is_shown(person_of(incoming), chat):
            home = _hidden(own.home, locale.say("your home"))
        named = {name_key(one.name): _as_seen_in(chat, one) for one in own.named}
        named |= {key: one for one in group.named if (key := name_key(one.name)) not in named}
        is_owner = incoming.person in self._owners or chat.platform in self._owners
        return Asker(incoming, locale, home, tuple(named.values()), is_owner=is_owner)

    def locale_for(self, incoming: Incoming) -> Locale:
        """The locale for an apology. It works even when the store is what failed."""
        try:
            return self.of(incoming).locale
        except sqlite3.Error:
            return replace(self._default, language=_language_of(incoming, None, self._default.language))


def _language_of(incoming: Incoming, spoken_before: str | None, default: str) -> str:
    """The language of the message, else the conversation, else the app. A bare name shows none."""
    app = language_for(incoming.sender.app_language)
    if incoming.kind is Kind.SCHEDULED:
        return app or default  # the language that the subscription was made in
    if incoming.kind not in (Kind.TEXT, Kind.COMMAND):
        return spoken_before or app or default
    text = " ".join((incoming.text, *incoming.options.values()))
    usual = spoken_before or app or (default if is_written_in(text, default) else None)
    written = language_of(text, usual)
    if incoming.kind is Kind.COMMAND and incoming.command != "ask":
        # Anyone may type "/weather London", so among commands English says little.
        if not (app or is_written_in(text, SOURCE_LANGUAGE)) and usual == SOURCE_LANGUAGE:
            written = language_of(text)
        shown = (written, language_of(incoming.command, usual or SOURCE_LANGUAGE))
        written = next((one for one in shown if one not in (None, SOURCE_LANGUAGE, usual)), usual or written)
    if not written or written == usual:
        return usual or default
    # A voice note's script is the transcriber's choice, not the person's.
    return variant_for(written, "" if incoming.heard else text, spoken_before, app, default)


def name_key(name: str) -> str:
    return " ".join(fold(name).split())


def _as_seen_in(chat: Chat, named: NamedPlace) -> NamedPlace:
    is_private = chat.is_group and chat.group_key not in named.shown_in
    return replace(named, place=_hidden(named.place, named.name)) if is_private else named


def _hidden(place: Place, label: str) -> Place:
    return Place(HIDDEN_HOME, Name(label), place.latitude, place.longitude, place.zone)
