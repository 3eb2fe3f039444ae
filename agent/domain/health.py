"""How a source has been doing, for an owner's /status."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class SourceHealth:
    name: str
    last_success: datetime | None = None
    last_fault: datetime | None = None
    fault: str = ""
    cure: str = ""  # to translate
    is_failing: bool = False  # the latest request met the fault
    cure_fields: Mapping[str, str] = field(default_factory=dict, hash=False)
