"""`lakshan templates`"""

import click


@click.group()
def command() -> None:
    """The messages that Lakshan can send."""


@command.command()
@click.option("--language", "tags", multiple=True, help="Only this language, such as hi. Can be repeated.")
def export(tags: tuple[str, ...]) -> None:
    """Write every message as CSV, with its SMS parts, for DLT and WhatsApp registration."""
    import csv
    import sys

    from bot.settings import Settings
    from bot.templates import COLUMNS, registration_row, service_templates
    from engine.errors import LakshanError
    from engine.store import load_engine

    settings = Settings.from_env()
    engine = load_engine(settings.corpus)
    if unknown := set(tags) - engine.corpus.languages.keys():
        raise LakshanError(f"No language {min(unknown)!r}. Choose from {', '.join(engine.corpus.languages)}.")
    templates = service_templates(engine, settings.helplines)
    # The byte order mark makes a spreadsheet read Hindi and Bengali rightly.
    with open(sys.stdout.fileno(), "w", encoding="utf-8-sig", newline="", closefd=False) as stdout:
        writer = csv.writer(stdout)
        writer.writerow(COLUMNS)
        writer.writerows(registration_row(each) for each in templates if not tags or each.language in tags)
