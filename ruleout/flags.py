"""A model whose fields are both the command line's flags and Python's keywords."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ruleout.errors import invalid


class Flags(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def parse(cls, **given: Any) -> Self:
        """A flag that is None keeps its default."""
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            raise invalid(error) from None
