"""`lakshan doctor`"""

import click


@click.command()
def command() -> None:
    """Check the settings, Redis, the providers and the models. Sends no message."""
    from bot.server.doctor import examine

    failed = False
    for part, finding in examine():
        click.echo(f"{finding.level:<5} {part:<10} {finding.text}")
        failed |= finding.level == "FAIL"
    if failed:
        raise SystemExit(1)
