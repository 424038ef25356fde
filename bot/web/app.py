"""The pages of `lakshan serve`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from starlette.applications import Starlette

from bot.channels.provider import Provider
from bot.storage.store import Store
from bot.web.access.gate import Gate
from bot.web.console import Console
from bot.web.pages import site
from bot.web.simulator.page import Simulator
from engine.triage import Engine

if TYPE_CHECKING:
    from bot.dialogue.runtime import Dialogue


def create_pages(
    engine: Engine, dialogue: Dialogue, store: Store, providers: Mapping[str, Provider]
) -> Starlette:
    gate = Gate(store)
    simulator = Simulator(
        engine, dialogue, secret=store.vault.person("simulator signature"), clock=store.clock
    )
    console = Console(engine, store, providers)
    routes = [*gate.routes, *simulator.routes(gate.guard_unless_local), *console.routes(gate.guard)]
    return site(routes, has_console=True)
