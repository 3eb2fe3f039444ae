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
    """For the operator: what happened and what to do, with no secret. `fields` fill in the cure."""

    def __init__(self, fault: ModelFault, cause: str, cure: str = "", **fields: str) -> None:
        self.fault, self.cause, self.cure, self.fields = fault, cause, cure, fields
        self.hint = f"{cause} {cure.format(**fields)}".rstrip()
        super().__init__(self.hint)

    def copy(self) -> "ModelFailure":
        """The same failure without its traceback."""
        return ModelFailure(self.fault, self.cause, self.cure, **self.fields)
