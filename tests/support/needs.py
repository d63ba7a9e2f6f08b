import contextlib
import os
from pathlib import Path

import pytest

from predictor import InputError
from webapp.bench.services import find_program

ROOT = Path(__file__).parent.parent.parent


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
