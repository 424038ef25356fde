"""`lakshan outbox`"""

from datetime import datetime

import click


@click.group()
def command() -> None:
    """See the messages that could not be sent, and send them again."""


@command.command("list")
@click.option("--limit", default=50, show_default=True, type=click.IntRange(1, 10_000))
@click.option("--details", is_flag=True, help="Show whole phone numbers, and the texts.")
def list_failed(limit: int, details: bool) -> None:
    """List failed messages, newest first."""
    from bot.delivery.outbox import failed_sends
    from bot.storage.store import with_store

    failures = with_store(lambda store: failed_sends(store, limit=limit))
    for failed in failures:
        number = failed.number if details else f"...{failed.number[-4:]}"
        when = f"{datetime.fromtimestamp(failed.at):%Y-%m-%d %H:%M}"
        fields = [failed.id, when, failed.channel or "-", number, "URGENT" if failed.urgent else "-"]
        click.echo("\t".join([*fields, failed.error, *([" ".join(failed.text.split())] if details else [])]))
    if not failures:
        click.echo("No message has failed.", err=True)


@command.command("resend")
@click.argument("ids", nargs=-1, required=True)
def resend_failed(ids: tuple[str, ...]) -> None:
    """Queue failed messages again, by the IDS in the list's first column."""
    from bot.channels.configured import configured_providers
    from bot.delivery.outbox import resend
    from bot.storage.store import Store, with_store
    from engine.errors import LakshanError

    async def resend_all(store: Store) -> list[str]:
        providers = configured_providers(store.settings)
        return [message_id for message_id in ids if not await resend(store, providers, message_id)]

    missed = with_store(resend_all)
    click.echo(f"Queued {len(ids) - len(missed)}.")
    if missed:
        raise LakshanError(f"Not a failed message, or no provider can reach its person: {', '.join(missed)}.")
