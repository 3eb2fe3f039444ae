"""Why the model gave nothing that can be used."""

from enum import StrEnum


class ModelFault(StrEnum):
    OFF = "off"  # the operator chose no model
    UNREACHABLE = "unreachable"
    MISSING = "missing"  # the server does not have the model
    REFUSED = "refused"  # the key, the allowance or the request
    LATE = "late"
    UNUSABLE = "unusable"  # empty, cut off, looping or garbled


class ModelFailure(Exception):
    """`hint` tells the operator what to do, and holds no secret."""

    def __init__(self, fault: ModelFault, hint: str) -> None:
        super().__init__(hint)
        self.fault = fault
        self.hint = hint
