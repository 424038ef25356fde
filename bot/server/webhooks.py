"""The routes that providers call."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Mapping

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from bot.channels.messages import Inbound
from bot.channels.phones import canonical
from bot.channels.provider import Forged, Provider
from bot.delivery import inbox, outbox
from bot.delivery.events import Handler
from bot.storage.store import STORE_DOWN, Store

log = logging.getLogger(__name__)

_LARGEST_BODY = 64 * 1024  # 4,096 Indic letters, percent-encoded, and Twilio's other fields
_MOST_DIRECT_REPLIES = 5  # to one sender while nothing can be stored, or a robot would keep us talking
_MOST_COUNTED = 100_000


class Webhooks:
    def __init__(self, store: Store, providers: Mapping[str, Provider], handler: Handler) -> None:
        self._store = store
        self._providers = providers
        self._handler = handler
        lines = [line for provider in providers.values() for line in provider.lines]
        self._own_numbers = {canonical(line.number) for line in lines}
        self._direct_replies: Counter[tuple[str, str]] = Counter()

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/webhooks/{provider}", self._message, methods=["POST"]),
            Route("/webhooks/{provider}/status/{reference}", self._report, methods=["GET", "POST"]),
        ]

    async def _message(self, request: Request) -> Response:
        provider = self._provider(request)
        try:
            message = provider.read_message(request, await _body(request))
        except Forged:
            return _refuse(provider)
        if message is None or message.sender in self._own_numbers or message.sender == message.line.number:
            return provider.answer(None)
        try:
            stored = await inbox.accept(self._store, message)
        except STORE_DOWN as error:
            log.warning("A message could not be stored (%s), so the webhook answers.", type(error).__name__)
            stored = False
        if not stored:
            reply = self._direct_reply(message)
            return provider.answer(reply) if reply else Response(status_code=503)
        self._direct_replies.clear()
        return provider.answer(None)

    async def _report(self, request: Request) -> Response:
        provider = self._provider(request)
        try:
            if outcome := provider.read_report(request, await _body(request)):
                await outbox.report(self._store, request.path_params["reference"], outcome)
        except Forged:
            return _refuse(provider)
        except STORE_DOWN:
            return Response(status_code=503)
        return provider.answer(None)

    def _provider(self, request: Request) -> Provider:
        if provider := self._providers.get(request.path_params["provider"]):
            return provider
        raise HTTPException(404)

    def _direct_reply(self, message: Inbound) -> str | None:
        reply = self._handler.fallback(message, None)
        if len(self._direct_replies) > _MOST_COUNTED:
            self._direct_replies.clear()
        # Each different danger message has an allowance of its own.
        allowance = (message.sender, "".join(filter(str.isalpha, message.text))[:160] if reply.urgent else "")
        self._direct_replies[allowance] += 1
        return reply.text if self._direct_replies[allowance] <= _MOST_DIRECT_REPLIES else None


def _refuse(provider: Provider) -> Response:
    log.warning("Refused a %s webhook that was not authentic. `lakshan doctor` may say why.", provider.name)
    return Response(status_code=403)


async def _body(request: Request) -> bytes:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LARGEST_BODY:
                raise HTTPException(413)
    except ClientDisconnect as error:
        raise HTTPException(400) from error
    return body
