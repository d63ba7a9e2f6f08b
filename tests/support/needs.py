import contextlib
import os
from pathlib import Path

import pytest

from predictor import InputError
from tests.support.services import find_program

ROOT = Path(__file__).parent.parent.parent
FROZEN = ROOT / "tests/frozen"
"""Files that earlier releases wrote."""


def missing(what):
    """A user's machine may lack a service; CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


@contextlib.contextmanager
def installed():
    try:
        yield
    except InputError as error:
        missing(str(error))


def program(*names):
    with installed():
        return find_program(*names)
