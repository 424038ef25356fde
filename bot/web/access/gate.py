"""The login page, and the check in front of every page that needs it."""

from __future__ import annotations

import hmac
import logging
import math
import re
import secrets
from dataclasses import dataclass
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bot.storage.store import DAY, Store
from bot.web.access import accounts
from bot.web.access.attempts import Attempt
from bot.web.access.local import is_local, is_unpublished
from bot.web.pages import Endpoint, read_form, redirect, render

log = logging.getLogger(__name__)

_SESSION = "lakshan_session"
_BADGE = "lakshan_browser"
_OUR_PAGE = re.compile(r"/(console[\w/?=&%.+~*-]*)?", re.ASCII)


@dataclass(frozen=True)
class Gate:
    store: Store

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/login", self._log_in, methods=["POST"]),
            Route("/login", self._login_page),
            Route("/logout", self.guard(self._log_out), methods=["POST"]),
        ]

    def guard(self, endpoint: Endpoint) -> Endpoint:
        """Needs a login and, for a POST, the form's token. Sets `request.state.login` and `.csrf`."""

        async def guarded(request: Request) -> Response:
            token = request.cookies.get(_SESSION, "")
            name = await accounts.session_name(self.store, token)
            if name is None:
                wanted = f"{request.scope['path']}?{request.query_params}".rstrip("?")
                return redirect(
                    "/login" if request.method == "POST" else f"/login?{urlencode({'next': wanted})}"
                )
            request.state.login, request.state.csrf = name, self._csrf(token)
            if request.method == "POST":
                await self._check_form(request)
            return await endpoint(request)

        return guarded

    def guard_unless_local(self, endpoint: Endpoint) -> Endpoint:
        guarded = self.guard(endpoint)

        async def either(request: Request) -> Response:
            is_open = is_unpublished(self.store.settings) and is_local(request)
            return await (endpoint if is_open else guarded)(request)

        return either

    async def _login_page(self, request: Request) -> Response:
        return await self._form(request, request.query_params.get("next", ""))

    async def _log_in(self, request: Request) -> Response:
        await self._check_form(request)
        form = await read_form(request)
        name, wanted = form.get("name", "")[:100], form.get("next", "")
        account = await accounts.find_account(self.store, name)
        attempt = Attempt(self.store, name, account, request.cookies.get(_BADGE, ""))
        if wait := await attempt.wait():
            problem = f"Too many attempts. Try again in {math.ceil(wait / 60)} min."
            response = await self._form(request, wanted, name, problem, 429)
            response.headers["Retry-After"] = str(wait)
            return response
        if not await accounts.is_password(account, form.get("password", "")):
            log.warning("Refused a console login.")
            return await self._form(request, wanted, name, "The name or the password is wrong.", 403)
        await accounts.close_session(self.store, request.cookies[_SESSION])
        response = redirect(wanted if _OUR_PAGE.fullmatch(wanted) else "/console")
        _set_cookie(request, response, _SESSION, await accounts.open_session(self.store, account))
        _set_cookie(request, response, _BADGE, await attempt.succeeded(), seconds=365 * DAY)
        return response

    async def _log_out(self, request: Request) -> Response:
        await accounts.close_session(self.store, request.cookies[_SESSION])
        response = redirect("/login")
        response.delete_cookie(_SESSION)
        return response

    async def _form(
        self, request: Request, wanted: str, name: str = "", problem: str = "", status: int = 200
    ) -> Response:
        # Until the login, the cookie holds a token that opens nothing, but ties the form to this browser.
        token = request.cookies.get(_SESSION) or secrets.token_urlsafe(32)
        request.state.csrf = self._csrf(token)
        has_logins = bool(await accounts.account_names(self.store))
        values = {"next": wanted, "name": name, "problem": problem, "has_logins": has_logins}
        response = render(request, "login.html", values, status)
        if not request.cookies.get(_SESSION):
            _set_cookie(request, response, _SESSION, token)
        return response

    async def _check_form(self, request: Request) -> None:
        token, shown = request.cookies.get(_SESSION), (await read_form(request)).get("csrf", "")
        if not (token and hmac.compare_digest(shown.encode(), self._csrf(token).encode())):
            raise HTTPException(403, "This form is out of date, or cookies are off. Open the page again.")

    def _csrf(self, token: str) -> str:
        return self.store.vault.person("console form " + token)


def _set_cookie(
    request: Request, response: Response, name: str, value: str, seconds: int | None = None
) -> None:
    # A proxy ends the TLS, but a browser's POST still says which scheme its page came by.
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, value, max_age=seconds, secure=secure, httponly=True, samesite="lax")
