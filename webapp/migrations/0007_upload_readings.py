"""Stores how each upload was read, so that its rows keep finding their results.

Earlier releases worked that out on every reading. Their rules are here, for the files they kept.
"""

import csv
import io
import json
import zlib
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from typing import Any

import chardet
import regex
from django.db import migrations, models

from predictor import InputError, Options
from predictor.tables import Corpus, Layout, Limits, Reading, read_table

_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 "
    "mac-roman gb18030 big5 cp949"
).split()
_ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"'\s]*$", regex.REVERSE)
_ANY_NUMBER = 10**6


def packed(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)


def old_encoding(data: bytes) -> str:
    lines = iter(partial(io.BytesIO(data).readline, 2**16), b"")
    telling = (line for n, line in enumerate(lines) if n < 20 or not line.isascii())
    sample = b"".join(islice(telling, 200))
    guess = chardet.detect(sample, prefer_superset=True, include_encodings=_ENCODINGS)
    return guess["encoding"] if guess["encoding"] and guess["confidence"] > 0.05 else "cp1252"


def old_layout(data: bytes, name: str, header: list[str]) -> Layout:
    """The layout under which a file has the header that its preview shows."""
    encoding = old_encoding(data)

    def lines() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(data), encoding, "replace", newline="")

    top = list(islice(lines(), 200))
    may_be_prose = name.lower().endswith((".txt", ".text", ".md")) and header == ["text"]
    for number, line in enumerate(top[:1] if may_be_prose else top, 1):
        for separator in "\x1f\t,;|":
            cells = next(csv.reader([line[:100_000].rstrip("\r\n")], delimiter=separator), [])
            if cells[: len(header)] == header and not "".join(cells[len(header) :]).strip():
                layout = Layout(encoding, separator=separator, first_line=number, header=header)
                return replace(layout, quoted=not layout.quotes_are_text(lines()))
    by_line = all(map(_ENDS_SENTENCE.search, "".join(top).strip().splitlines()))
    return Layout(encoding, "lines" if by_line else "paragraphs")


def old_reading(roles: list[str]) -> dict[str, Any]:
    has_regions = "region" in roles and ("item" in roles or "sentence" in roles)
    return {
        "roles": roles,
        "shape": "words" if "word" in roles else "regions" if has_regions else "texts",
        "order": roles.index("position") if {"word", "position"} <= set(roles) else None,
        "marks": {"trim": [_ANY_NUMBER, _ANY_NUMBER]},
        "observed": {"observed": {"decimal_marks": ",.", "ms": 1}} if "observed" in roles else {},
    }


def last_rows(data: bytes, layout: Layout, roles: list[str], language: str) -> list[int]:
    """Where each text of several rows ends, which the first release did not store."""
    table = read_table(lambda: iter([data]), "", layout)
    reading = Reading(roles, old_reading(roles)["shape"])
    try:
        return Corpus(table, reading, Options(language), Limits(words=10**9)).survey.last_rows
    except InputError:
        return []


def store_readings(apps: Any, schema_editor: Any) -> None:
    for upload in apps.get_model("webapp", "Upload").objects.select_related("job").iterator(20):
        job, preview = upload.job, json.loads(zlib.decompress(upload.preview))
        data = b"".join(map(bytes, job.parts.order_by("number").values_list("data", flat=True)))
        layout = old_layout(data, upload.name, preview[0])
        parse = {"preview": preview, "layout": asdict(layout), "reading": old_reading(upload.roles)}
        upload.choices, upload.parse, upload.decisions = packed({}), packed(parse), packed([])
        upload.save()
        for step in job.steps.filter(kind="plan", done=True):
            if step.data:
                ends = json.loads(zlib.decompress(step.data))
            else:
                ends = last_rows(data, layout, upload.roles, job.choices.get("language", ""))
            step.data = packed({"last_rows": ends})
            step.save()


class Migration(migrations.Migration):
    dependencies = [("webapp", "0006_drop_single_options")]

    operations = [
        migrations.AddField("upload", "choices", models.BinaryField(default=b"")),
        migrations.AddField("upload", "parse", models.BinaryField(default=b"")),
        migrations.AddField("upload", "decisions", models.BinaryField(default=b"")),
        migrations.AddField("upload", "text_version", models.CharField(blank=True, max_length=32)),
        migrations.AddField("filepart", "version", models.CharField(blank=True, max_length=32)),
        migrations.RunPython(store_readings),
    ]
