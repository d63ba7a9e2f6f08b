"""The real settings, kept away from the user's data folder and services."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith("DWELLMAP_") or name in ("REDIS_URL", "DATABASE_URL"):
        del os.environ[name]
os.environ["DWELLMAP_DATA_DIR"] = tempfile.mkdtemp(prefix="dwellmap-tests-")
os.environ["DWELLMAP_CACHE_DIR"] = os.environ["DWELLMAP_DATA_DIR"] + "/cache"
atexit.register(shutil.rmtree, os.environ["DWELLMAP_DATA_DIR"], ignore_errors=True)

from webapp.settings import *  # noqa: E402, F403
