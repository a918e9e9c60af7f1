"""One request by a signed-in admin, and the two ways to answer it: a page or a redirect."""

import hmac
import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, RedirectResponse
from sqlalchemy import func, select

from memory_service.bootstrap import Services
from memory_service.console.rendering import ROOT, render
from memory_service.console.sessions import find_admin
from memory_service.errors import Forbidden
from memory_service.fields import digest
from memory_service.keys.service import Principal
from memory_service.ledger.tables import resolutions
from memory_service.web.dependencies import Wired

SESSION_COOKIE = "support_memory_session"
_NOTICE_COOKIE = "support_memory_notice"
_NOTICE_SECONDS = 60
_LONGEST_NOTICE = 600
_OWN_ADDRESS = re.compile(rf"{ROOT}([/?#][!-~]*)?")

Tone = Literal["good", "warn", "bad"]


@dataclass(frozen=True)
class Visit:
    request: Request
    services: Services
    admin: Principal
    back: str
    """The page whose form was sent, or this page itself."""

    @property
    def actor(self) -> str:
        return self.admin.actor

    def show(self, template: str, status: int = 200, **values: Any) -> Response:
        with self.services.ledger.read() as db:
            held = db.scalar(select(func.count()).where(resolutions.c.status == "held"))
        tone, _, notice = unquote(self.request.cookies.get(_NOTICE_COOKIE, "")).partition(":")
        frame = {
            "admin": self.admin,
            "held": held,
            "back": self.back,
            "csrf": csrf_token(self.request.cookies[SESSION_COOKIE]),
            "tone": tone,
            "notice": notice,
        }
        page = HTMLResponse(render(template, **(frame | values)), status)
        if notice:
            page.delete_cookie(_NOTICE_COOKIE, path=ROOT)
        return page

    def done(self, notice: str, *, tone: Tone = "good", to: str | None = None) -> Response:
        """Redirect, so that reloading doesn't repeat the act. A notice holds no customer's text."""
        answer = redirect(to or self.back)
        value = quote(f"{tone}:{notice[:_LONGEST_NOTICE]}", safe="")
        set_cookie(answer, self.request, _NOTICE_COOKIE, value, _NOTICE_SECONDS)
        return answer


async def _visit(request: Request, services: Wired) -> Visit:
    cookie = request.cookies.get(SESSION_COOKIE, "")
    admin = await run_in_threadpool(find_admin, services.ledger, services.keyring, cookie)
    if request.method == "POST":
        check_csrf(request, cookie, str((await request.form()).get("csrf")))
    visit = request.state.visit = Visit(request, services, admin, await origin_of(request))
    return visit


SignedIn = Annotated[Visit, Depends(_visit)]


def csrf_token(cookie: str) -> str:
    return digest("csrf", cookie)


def check_csrf(request: Request, cookie: str, token: str) -> None:
    # SameSite trusts sibling domains and other ports, which can also plant a cookie.
    is_own = request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
    if not (is_own and cookie and hmac.compare_digest(digest(token), digest(csrf_token(cookie)))):
        raise Forbidden("This form is out of date or came from another site. Load its page again.")


async def origin_of(request: Request) -> str:
    """The page to return to."""
    if request.method == "POST":
        return own_address(str((await request.form()).get("back")))
    path, query = request.scope["raw_path"], request.scope["query_string"]
    return own_address((path + b"?" + query if query else path).decode("latin-1"))


def own_address(address: str) -> str:
    """A redirect never leaves the console."""
    return address if _OWN_ADDRESS.fullmatch(address) else ROOT


def redirect(address: str) -> Response:
    return RedirectResponse(address, status_code=303)


def set_cookie(answer: Response, request: Request, name: str, value: str, seconds: int) -> None:
    is_https = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    answer.set_cookie(
        name, value, max_age=seconds, path=ROOT, secure=is_https, httponly=True, samesite="strict"
    )
