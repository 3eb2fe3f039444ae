"""The Hong Kong Observatory, whose signals hold for the whole territory."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, TypeAdapter

from agent.domain.errors import ServiceUnreachable
from agent.domain.place import Place
from agent.domain.warnings import Coverage, OfficialWarning, Severity, WarningList, WarningText
from agent.domain.weather.forecast import Credit
from agent.sources.http import HttpClient
from agent.sources.warnings.fields import MOST_MESSAGES, Label, Moment, Prose, issuers, read_each

Value = TypeVar("Value")

_CREDIT = Credit("Hong Kong Observatory", "https://www.hko.gov.hk/")
_BEFORE_NO_8 = "WTCPRE8"  # an announcement, which has a text but no entry in the summary
# The Observatory gives no severity. What is not listed is moderate.
_LEVELS = {
    "TC1": Severity.MINOR,
    **dict.fromkeys(("TC8NE", "TC8SE", "TC8SW", "TC8NW", _BEFORE_NO_8), Severity.SEVERE),
    **dict.fromkeys(("WRAINR", "WFIRER", "WL", "WFNTSA"), Severity.SEVERE),
    **dict.fromkeys(("TC9", "TC10", "WRAINB", "WTMW"), Severity.EXTREME),
}


class _Signal(BaseModel):
    name: Label = ""
    code: Label
    type: Label = ""
    action: Label = Field(default="", alias="actionCode")
    issued: Moment = Field(alias="issueTime")
    updated: Moment | None = Field(default=None, alias="updateTime")
    expires: Moment | None = Field(default=None, alias="expireTime")


class _HkoDetail(BaseModel):
    family: Label = Field(alias="warningStatementCode")
    contents: list[Prose] = Field([], max_length=100)
    updated: Moment | None = Field(default=None, alias="updateTime")


class _HkoDetails(BaseModel):
    details: list[_HkoDetail] = Field([], max_length=MOST_MESSAGES)


_SUMMARY: TypeAdapter[dict[str, Any]] = TypeAdapter(
    Annotated[dict[str, Any], Field(max_length=MOST_MESSAGES)]
)


@dataclass(frozen=True)
class _Edition:
    """What is in force by family, in one language."""

    signals: Mapping[str, _Signal]
    texts: Mapping[str, WarningText]
    is_whole: bool


@dataclass(frozen=True)
class Hko:
    http: HttpClient
    root: str

    credit = _CREDIT
    countries = frozenset({"HK"})
    polls_a_minute = 1

    def area(self, place: Place) -> str:
        return "HK"

    async def fetch(self, area: str, *, background: bool = False) -> WarningList:
        """English decides what is in force. The other languages only add their words."""
        first, *others = issuers()["hko"]
        english = await self._edition(first, background)
        asked = (self._edition(language, background) for language in others if english.signals)
        editions = [english, *await asyncio.gather(*asked, return_exceptions=True)]
        warnings = (
            _warning(family, signal, [one for one in editions if isinstance(one, _Edition)])
            for family, signal in english.signals.items()
        )
        return WarningList(tuple(warnings), Coverage.CHECKED if english.is_whole else Coverage.FAILED)

    async def _edition(self, language: str, background: bool) -> _Edition:
        async def get(data_type: str, read: Callable[[bytes], Value]) -> Value:
            url = f"{self.root}/weatherAPI/opendata/weather.php"
            query = {"dataType": data_type, "lang": language}
            return await self.http.get(url, query, lambda reply: read(reply.body), background=background)

        summary = await get("warnsum", _SUMMARY.validate_json)
        try:
            statements = (await get("warningInfo", _HkoDetails.model_validate_json)).details
        except ServiceUnreachable:
            statements = []  # a signal without its text is still worth having
        return _edition(summary, {one.family: one for one in statements}, issuers()["hko"][language])


def _edition(
    summary: Mapping[str, Any], statements: Mapping[str, _HkoDetail], names: Mapping[str, Any]
) -> _Edition:
    read, is_whole = read_each(summary, lambda family: (family, _Signal.model_validate(summary[family])))
    signals = {family: signal for family, signal in read if "CANCEL" not in (signal.action, signal.code)}
    if (notice := statements.get(_BEFORE_NO_8)) and notice.updated and notice.contents:
        signals[_BEFORE_NO_8] = _Signal(
            name=notice.contents[0][:500], code=_BEFORE_NO_8, issueTime=notice.updated
        )
    texts = {
        family: WarningText(
            event=" · ".join(filter(None, (signal.name or signal.code, signal.type))),
            description="\n".join(statements[family].contents) if family in statements else "",
            **names,
        )
        for family, signal in signals.items()
    }
    return _Edition(signals, texts, is_whole)


def _warning(family: str, signal: _Signal, editions: list[_Edition]) -> OfficialWarning:
    # The signal can change between two requests, and the words for another level would mislead.
    agreeing = (one for one in editions if family in one.signals and one.signals[family].code == signal.code)
    return OfficialWarning(
        event_key=f"hko:{family}",
        level=_LEVELS.get(signal.code, Severity.MODERATE),
        texts=tuple(edition.texts[family] for edition in agreeing),
        issued=signal.updated or signal.issued,
        starts=signal.issued,
        ends=signal.expires,
        credits=(_CREDIT,),
        step=int(signal.code == "TC10"),
    )
