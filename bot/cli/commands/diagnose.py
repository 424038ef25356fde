"""`lakshan diagnose`."""

import click


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each message.")
@click.option(
    "--method",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="'paper' is the method as published: for study, never for patients.",
)
@click.option("--explain", is_flag=True, help="Show the words read, the bags, the residuals and the rules.")
def command(words: tuple[str, ...], as_json: bool, method: str, explain: bool) -> None:
    """Assess one message, without a conversation.

    With - for TEXT, read one message from each line of standard input.
    """
    from bot.cli.diagnosis import Diagnoser
    from bot.settings import Settings
    from engine.store import load_engine

    diagnoser = Diagnoser(load_engine(Settings.from_env().corpus), paper=method == "paper", explain=explain)
    if words != ("-",):
        text = " ".join(words)
        click.echo(diagnoser.as_json(text) if as_json else diagnoser.as_text(text))
        return
    for line in click.open_file("-", encoding="utf-8-sig", errors="replace"):
        click.echo(diagnoser.as_json(line) if as_json else diagnoser.as_text(line, one_line=not explain))
