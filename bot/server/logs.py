"""Logs that hold no phone number and no complaint."""

import logging
import traceback

_OURS = ("bot", "actions", "engine")


class DiscreetFormatter(logging.Formatter):
    """Says where a failure happened, but not its words, nor a library's: either may quote a message."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] in _OURS
        text = record.getMessage() if ours else f"from {record.name}, {record.filename}:{record.lineno}"
        if record.exc_info and (error := record.exc_info[1]):
            text += f": {type(error).__name__}\n" + "".join(traceback.format_tb(error.__traceback__)).rstrip()
        return f"{self.formatTime(record)} {record.levelname} {text}"


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter())
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(logging.INFO)
