"""`lakshan rasa`: Rasa's own command line."""

import click


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Run Rasa's own command line on Lakshan's files."""
    from bot.dialogue.adaptation.command_line import run_rasa
    from bot.dialogue.project import Project

    run_rasa(arguments, Project())
