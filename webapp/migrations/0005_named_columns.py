"""Rewrites every stored result as named columns, in MessagePack.

It commits as it goes, so it needs little spare disk, and a run that is cut short is carried on.
"""

import json
import zlib
from collections.abc import Callable
from importlib import import_module
from typing import Any

import msgpack
from django.db import migrations, transaction

_EARLIER = import_module("webapp.migrations.0004_options_and_model_fields")
_ROWS_A_TRANSACTION = 500


def packed(language: str, columns: dict[str, list[Any]], problem: str = "") -> bytes:
    result = {"language": language, "columns": columns, "problem": problem}
    return zlib.compress(msgpack.packb(result, unicode_errors="surrogatepass"), 1)


def from_words(language: str, words: list[dict[str, Any]]) -> bytes:
    return packed(language, {name: [word[name] for word in words] for name in words[0]})


def table_text(old: dict[str, Any]) -> dict[str, bytes]:
    if old.get("problem"):
        return {"result": packed("", {}, old["problem"])}
    scores = zip(_EARLIER.FIELDS, map(list, zip(*old["scores"], strict=True)), strict=True)
    columns = {"text": old["words"], "segment": old["pieces"], **dict(scores)}
    return {"result": packed(old["language"], columns)}


def chunk(words: list[dict[str, Any]], language: str) -> dict[str, bytes]:
    return {"data": from_words(language, words)}


def room(old: list[Any]) -> dict[str, bytes]:
    text, update = old
    result = from_words(update["language"], update.pop("words"))
    update["tier"] = _EARLIER.TIERS[update["language"]]
    return {"scored": zlib.compress(json.dumps([text, update]).encode(), 1), "result": result}


def rewrite(rows: Any, convert: Callable[..., dict[str, bytes]], *fields: str) -> None:
    """Convert each row whose first field is still JSON. The other fields are passed along."""
    keys = list(rows.order_by("pk").values_list("pk", flat=True))
    for first in range(0, len(keys), _ROWS_A_TRANSACTION):
        batch = rows.filter(pk__in=keys[first : first + _ROWS_A_TRANSACTION])
        with transaction.atomic():
            for pk, data, *more in list(batch.values_list("pk", *fields)):
                if (old := zlib.decompress(data)).startswith((b"[", b"{")):
                    rows.model.objects.filter(pk=pk).update(**convert(json.loads(old), *more))


def name_columns(apps: Any, schema_editor: Any) -> None:
    jobs, steps, texts, rooms = (
        apps.get_model("webapp", name).objects for name in ("Job", "Step", "TableText", "Room")
    )
    jobs.filter(kind="why").delete()  # Whoever asked went away with the old server.
    rewrite(
        steps.filter(job__kind="paste", kind="score", done=True), chunk, "data", "job__language"
    )
    rewrite(texts.all(), table_text, "result")
    rewrite(rooms.filter(result=b""), room, "scored")


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("webapp", "0004_options_and_model_fields")]

    operations = [migrations.RunPython(name_columns)]
