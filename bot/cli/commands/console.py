"""`lakshan console`"""

import sys

import click


@click.group()
def command() -> None:
    """Choose who may log in to the console of `lakshan serve`."""


@command.command("password")
@click.argument("name")
def set_password(name: str) -> None:
    """Make a login for NAME, or change its password and end its sessions.

    Asks for the password, or reads it from a pipe.
    """
    from bot.storage.store import with_store
    from bot.web.access.accounts import Account, checked_name, save_account

    name = checked_name(name)
    if sys.stdin.isatty():
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline()
    account = Account.new(name, password)
    with_store(lambda store: save_account(store, account))
    click.echo(f"{name} can now log in at /console.")


@command.command("list")
def list_logins() -> None:
    """Show who can log in."""
    from bot.storage.store import with_store
    from bot.web.access.accounts import account_names

    names = with_store(account_names)
    click.echo("\n".join(names) or "Nobody can log in yet.", err=not names)


@command.command("remove")
@click.argument("name")
def remove_login(name: str) -> None:
    """Remove NAME's login, and end its sessions."""
    from bot.storage.store import with_store
    from bot.web.access.accounts import remove_account
    from engine.errors import LakshanError

    if not with_store(lambda store: remove_account(store, name)):
        raise LakshanError(f"There is no login named {name}.")
    click.echo(f"Removed {name}.")
