"""Starts one of our modules in a new Python process."""

import os
import subprocess
import sys
from typing import Any


def start_module(
    module: str, *arguments: object, environment: dict[str, str], **streams: Any
) -> subprocess.Popen[bytes]:
    """A new Python process that runs a module.

    It finds modules where this one does, and none in the present folder by chance.
    """
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    paths = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    return subprocess.Popen(command, env=os.environ | paths | environment, **streams)
