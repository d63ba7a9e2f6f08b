#!/usr/bin/env python3
"""Runs Dwellmap's commands, and Django's own, such as `check` and `shell`."""

import os
import sys

from django.core.management import execute_from_command_line, get_commands

from webapp.cli import main

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
    if sys.argv[1:] and sys.argv[1] in get_commands():
        execute_from_command_line()
    else:
        sys.exit(main())
