"""The parameter types that routes share. They are async so that none costs a thread hop."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, Path, Request
from pydantic import AfterValidator, BaseModel

from memory_service.bootstrap import Services
from memory_service.fields import addressable
from memory_service.keys.service import Principal

# The guard leaves `/` and `%` escaped within a path segment, so that an id can hold them.
PathId = Annotated[str, Path(), AfterValidator(unquote), AfterValidator(addressable)]


class Deleted(BaseModel):
    id: str
    deleted: bool = True


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _caller(request: Request) -> Principal:
    principal: Principal = request.state.principal
    return principal


Wired = Annotated[Services, Depends(_services)]
Caller = Annotated[Principal, Depends(_caller)]


async def _unconfined(caller: Caller) -> Principal:
    caller.require_unconfined()
    return caller


async def _own_customer(customer_id: PathId, caller: Caller) -> str:
    caller.require_customer(customer_id)
    return customer_id


Unconfined = Annotated[Principal, Depends(_unconfined)]
OwnCustomer = Annotated[str, Depends(_own_customer)]
"""The path's `customer_id`, which the caller's key may reach."""
