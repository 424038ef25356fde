"""`lakshan serve`"""

import os

import click


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=5005, show_default=True, type=click.IntRange(0, 65535))
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    default=min(os.cpu_count() or 1, 4),
    help="Processes that take turns.  [default: one for each core, up to 4]",
)
def command(host: str, port: int, workers: int) -> None:
    """Answer SMS and WhatsApp messages, until SIGTERM or Ctrl-C."""
    from bot.server.supervisor import serve
    from bot.settings import Settings

    serve(Settings.from_env(), host, port, workers)
