"""`lakshan forget`"""

import click


@click.command()
@click.argument("phone", nargs=-1, required=True)
def command(phone: tuple[str, ...]) -> None:
    """Erase everything stored about the person with this PHONE number. It cannot be undone."""
    from bot.channels.phones import canonical
    from bot.delivery.inbox import forget
    from bot.storage.store import Store, with_store
    from engine.errors import LakshanError

    typed = " ".join(phone)
    number = canonical(typed)
    if number is None:
        raise LakshanError(f"{typed!r} is not a phone number. Write it like +919876543210.")

    async def erase(store: Store) -> bool:
        known = await forget(store, number)
        await store.purge_files(wait=True)
        return known

    known = with_store(erase)
    click.echo("Erased. Earlier backups still hold this person." if known else "Nothing was stored.")
