import secrets
from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.responses import HTMLResponse

from memory_service.console.rendering import ROOT, link, render
from memory_service.console.routing import console_router
from memory_service.console.sessions import LIFETIME, close_session, open_session
from memory_service.console.visit import (
    SESSION_COOKIE,
    SignedIn,
    check_csrf,
    csrf_token,
    own_address,
    redirect,
    set_cookie,
)
from memory_service.errors import Forbidden, ServiceError, Unauthorized
from memory_service.web.dependencies import Wired

router = console_router()

# Ties the sign-in form to this browser, so that no other site can sign it in.
_FORM_COOKIE = "support_memory_form"
_SECONDS = int(LIFETIME.total_seconds())

Field = Annotated[str, Form()]


@router.get("/sign-in")
def sign_in_page(request: Request, back: str = ROOT) -> Response:
    return _form(request, back)


@router.post("/sign-in")
def sign_in(
    request: Request, services: Wired, key: Field = "", csrf: Field = "", back: Field = ROOT
) -> Response:
    try:
        check_csrf(request, request.cookies.get(_FORM_COOKIE, ""), csrf)
        cookie = open_session(services.ledger, services.keyring, key)
    except (Unauthorized, Forbidden) as error:
        return _form(request, back, error)
    answer = redirect(own_address(back))
    set_cookie(answer, request, SESSION_COOKIE, cookie, _SECONDS)
    return answer


@router.post("/sign-out")
def sign_out(visit: SignedIn) -> Response:
    close_session(visit.services.ledger, visit.request.cookies[SESSION_COOKIE], visit.admin)
    answer = redirect(link("sign-in"))
    answer.delete_cookie(SESSION_COOKIE, path=ROOT)
    return answer


def _form(request: Request, back: str, error: ServiceError | None = None) -> Response:
    cookie = request.cookies.get(_FORM_COOKIE) or secrets.token_urlsafe()
    form = render("sign_in.html", csrf=csrf_token(cookie), back=own_address(back), error=error)
    page = HTMLResponse(form, error.status if error else 200)
    set_cookie(page, request, _FORM_COOKIE, cookie, _SECONDS)
    return page
