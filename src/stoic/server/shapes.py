"""What many routes take and give."""

from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.responses import JSONResponse
from msgspec import json
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from stoic._util.wording import unknown
from stoic.kernel.messages import as_name
from stoic.service.supervisor import Supervisor


async def _supervisor(request: Request) -> Supervisor:
    supervisor: Supervisor = request.app.state.supervisor
    return supervisor


async def refuse_unknown_queries(request: Request) -> None:
    """A misspelt filter must not give what it was meant to leave out."""
    known = [each.alias for each in request.scope["route"].dependant.query_params]
    for name in request.query_params.keys() - known:
        raise HTTPException(422, unknown("query parameter", name[:200], known))


Serving = Annotated[Supervisor, Depends(_supervisor)]
Name = Annotated[
    str, Field(min_length=1, max_length=200), AfterValidator(lambda name: as_name("A name", name))
]
Position = Annotated[int, Field(ge=0, le=2**31)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _can_be_stored(cls, given: Any) -> Any:
        """Python reads half of a surrogate pair from JSON, and nothing can write it again."""
        try:
            json.decode(json.encode(given))
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise ValueError(f"it is not plain JSON in Unicode: {type(error).__name__}") from None
        return given


class Json(JSONResponse):
    """Stoic's structs, as they are."""

    def render(self, content: Any) -> bytes:
        return json.encode(content)
