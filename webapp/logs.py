"""Keeps users' text out of the log, and the links and codes that would open it."""

import logging
import re
import traceback
from typing import Any

_SECRET = re.compile(r"(/r/|/jobs/|/rooms/)[\w-]+")
_ABOUT_THE_MACHINE = (OSError, ImportError, MemoryError)


def worth_logging(record: logging.LogRecord) -> bool:
    """Whether a record is more than a complaint about a request that we cut off on purpose."""
    cancelled = record.exc_info and type(record.exc_info[1]).__name__ == "CancelledError"
    return not cancelled and "returned without completing response" not in str(record.msg)


class Discreet(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another formatter may have left its own.
        return _SECRET.sub(r"\1…", super().format(record))

    def formatException(self, exc_info: Any) -> str:
        """An error's place and type. Its message often quotes what it choked on."""
        lines: list[str] = []
        error = exc_info[1]
        for lost in (error and (error.__cause__ or error.__context__), error):
            # A service is away, and nothing is broken. Redis's client has a class of its own.
            if any(kind.__name__ == "ConnectionError" for kind in type(lost).__mro__):
                return f"{type(lost).__name__}: {lost}"
        while error and len(lines) < 200:
            said = f": {error}" if isinstance(error, _ABOUT_THE_MACHINE) else ""
            stack = traceback.format_tb(error.__traceback__)
            lines += ["Traceback:\n", *stack, f"{type(error).__name__}{said}\n"]
            error = error.__cause__
        return "".join(lines).rstrip()
