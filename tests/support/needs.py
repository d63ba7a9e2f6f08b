import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent


def missing(what):
    """A user's machine may lack a service; CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or missing(f"{names[0]} is not installed.")
