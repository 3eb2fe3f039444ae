"""/units: metric or imperial, and apart from that the wind's unit and the clock."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel

from agent.commands.arguments import Option, Words, keyword
from agent.commands.command import Command, Invocation
from agent.commands.scope import Scope, Whose
from agent.domain.response import Offer, Response, aside
from agent.domain.weather.wind import WindUnit
from agent.languages.locale import Locale, Units, translatable

_SYSTEMS = {
    Units.METRIC: translatable("Metric (°C, km/h, mm)"),
    Units.IMPERIAL: translatable("Imperial (°F, mph, in)"),
}
_WINDS = {
    WindUnit.KMH: translatable("Wind in km/h"),
    WindUnit.MPH: translatable("Wind in mph"),
    WindUnit.METRES_A_SECOND: translatable("Wind in m/s"),
    WindUnit.KNOTS: translatable("Wind in knots"),
    WindUnit.BEAUFORT: translatable("Wind in Beaufort"),
}
_CLOCKS = {"24h": translatable("24-hour clock"), "12h": translatable("12-hour clock")}


def _take_wind(words: Words) -> str | None:
    unit = words.keyword(*(f"unit_{unit}" for unit in WindUnit))
    words.keyword("wind")
    return unit.removeprefix("unit_") if unit else None


class UnitsArguments(BaseModel):
    units: Annotated[Units | None, keyword(translatable("Metric or imperial"), tuple(Units))] = None
    wind: Annotated[
        WindUnit | None, Option(translatable("The unit for wind"), _take_wind, choices=tuple(WindUnit))
    ] = None
    clock: Annotated[
        Literal["24h", "12h"] | None, keyword(translatable("A 24-hour or a 12-hour clock"), _CLOCKS)
    ] = None
    whose: Whose = "me"

    def in_words(self, locale: Locale) -> str:
        names = (
            self.units and _SYSTEMS[self.units],
            self.wind and _WINDS[self.wind],
            self.clock and _CLOCKS[self.clock],
        )
        return " · ".join(locale.say(name) for name in names if name)


async def _run(invocation: Invocation, arguments: UnitsArguments) -> Response:
    scope, locale = Scope(invocation, arguments.whose), invocation.locale
    kept, chosen = scope.choices, arguments.in_words(locale)
    if not chosen:
        return _show(scope, locale)
    if invocation.call.proposed:
        return invocation.proposal(chosen)
    twelve_hour = arguments.clock == "12h" if arguments.clock else kept.twelve_hour
    scope.save(
        replace(
            kept,
            units=arguments.units or kept.units,
            wind=arguments.wind or kept.wind,
            twelve_hour=twelve_hour,
        )
    )
    return scope.saved(locale, chosen)


def _show(scope: Scope, locale: Locale) -> Response:
    kept = scope.choices
    current = UnitsArguments(
        units=kept.units or locale.units, wind=kept.wind, clock="12h" if kept.twelve_hour else None
    )
    lines = (
        locale.say(
            "Units: {units}. Change them with /units metric or /units imperial.",
            units=current.in_words(locale),
        ),
        locale.say(
            "For wind, send /units kmh, mph, ms, knots or beaufort. For the clock, /units 12h or 24h."
        ),
    )
    offers = tuple(Offer(locale.say(name), call=scope.call(units=value)) for value, name in _SYSTEMS.items())
    return aside("\n".join(lines), (offers,))


COMMAND = Command(
    translatable("/units"),
    "",
    translatable("Units and clock"),
    UnitsArguments,
    _run,
    personal=True,
    samples=translatable("/units imperial\n/units knots\n/units 12h"),
    admin_matters=True,
)
