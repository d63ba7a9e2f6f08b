"""What earlier releases stored."""

import json
import sqlite3
from contextlib import closing

from tests.support.needs import FROZEN


def restore(release, folder):
    """Put a release's database into a site's folder, with nothing expired. Gives what it served."""
    (folder / "data").mkdir()
    with closing(sqlite3.connect(folder / "data/dwellmap.sqlite3")) as database:
        database.executescript((FROZEN / f"database-{release}.sql").read_text("utf-8"))
        for table in ["job", "room"][: 1 if release == "0.1.0" else 2]:
            database.execute(f"UPDATE webapp_{table} SET expires_at = '2999-01-01 00:00:00'")
        database.commit()
    return json.loads((FROZEN / f"database-{release}.json").read_text("utf-8"))
