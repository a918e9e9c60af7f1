from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from memory_service.console.pages import audit, customers, entries, overview, sign_in, words
from memory_service.console.rendering import ROOT
from memory_service.console.routing import console_router
from memory_service.console.visit import SignedIn, redirect
from memory_service.errors import NotFound

_STATIC = {path.name: path for path in Path(__file__).with_name("static").iterdir()}

_other = console_router()


@_other.get("/static/{name}")
async def static_file(name: str) -> Response:
    if name not in _STATIC:
        raise NotFound("There is no such file.")
    return FileResponse(_STATIC[name], headers={"Cache-Control": "max-age=600"})


@_other.get("/{rest:path}")
def unknown_page(rest: str, _visit: SignedIn) -> Response:
    if rest:
        raise NotFound("The console has no such page.")
    return redirect(ROOT)


router = APIRouter()
for _pages in (sign_in, overview, entries, words, customers, audit):
    router.include_router(_pages.router)
router.include_router(_other)
