"""Keeps result links out of the log, since a link is all it takes to read a result."""

import logging
import re

_TOKEN = re.compile(r"(/r/|/jobs/)[\w-]{20,}")


class WithoutLinks(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub(r"\1…", super().format(record))
