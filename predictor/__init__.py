"""Predicts how long readers dwell on each word of a text.

>>> load("forest").predict("Dogs bark.", "en")["words"][0]["text"]
'Dogs'

The public names of this package and of each subpackage are listed in its `__init__.pyi`. They are
imported on first use, so that a process which only parses a file starts quickly.
"""

import os

import lazy_loader

# These libraries report their use to their makers unless told otherwise before they are imported.
# Every way into Dwellmap passes here first, and the processes that it starts inherit this.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", HF_XET_TELEMETRY_ENABLED="false"
)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
