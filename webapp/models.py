"""The database's tables. They are the truth: queue messages and notifications may be lost."""

import json
import secrets
import zlib
from datetime import timedelta
from functools import cache
from typing import Any, Self, TypeVar

from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from predictor import LANGUAGES, Options

WORKER_SILENCE = timedelta(seconds=20)
"""The silence after which a worker is taken for dead, and its steps are freed."""

Stored = TypeVar("Stored")

_SET_BY_THE_SITE = ("model", "exact", "lm")


def pack(value: object) -> bytes:
    """A value as compressed JSON.

    Users' text is stored this way, as PostgreSQL's text types refuse some characters.
    """
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 1)


def unpack(data: bytes | memoryview) -> Any:
    return json.loads(zlib.decompress(data))


def rebuilt(kind: type[Stored], value: object) -> Stored:
    """A dataclass from the JSON of its fields. One that was not stored gets its default."""
    adapter: TypeAdapter[Stored] = _adapter(kind)  # type: ignore[arg-type]
    return adapter.validate_python(value)


_adapter = cache(TypeAdapter)


def unpack_first(data: bytes | memoryview, count: int) -> list[Any]:
    """The start of a packed list. Parsing a long one whole would stop every other thread."""
    text, decoder = zlib.decompress(data).decode(), json.JSONDecoder()
    items: list[Any] = []
    start = len("[")
    while len(items) < count and start < len(text) - len("]"):
        item, end = decoder.raw_decode(text, start)
        items.append(item)
        start = end + len(",")
    return items


def printable(text: str) -> str:
    """The text without NUL and half surrogates, which a database's text and a page cannot hold."""
    return text.replace("\0", "").encode(errors="replace").decode()


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Kept(models.Model):
    """Something stored for a client until it expires."""

    expires_at = models.DateTimeField(db_index=True)
    session = models.CharField(max_length=24, blank=True, db_default="")
    address = models.CharField(max_length=24, blank=True, db_default="")
    size = models.PositiveBigIntegerField(db_default=0)
    """About how many bytes it takes, with all that belongs to it."""

    class Meta:
        abstract = True

    @classmethod
    def kept(cls) -> "models.QuerySet[Self]":
        return cls._default_manager.filter(expires_at__gt=timezone.now())


class Job(Kept):
    """A paste, an uploaded table, or a question about one word. Its token is the only way to it."""

    class Kind(models.TextChoices):
        PASTE = "paste"
        TABLE = "table"
        WHY = "why"

    class State(models.TextChoices):
        DRAFT = "draft"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Fault(models.TextChoices):
        INPUT = "input"
        UNAVAILABLE = "unavailable"
        INTERNAL = "internal"

    token = models.CharField(max_length=32, unique=True, default=new_token)
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, db_index=True)
    fault = models.CharField(max_length=12, choices=Fault, blank=True)
    error = models.TextField(blank=True)
    choices = models.JSONField(default=dict)
    """The fields of `options` that the client chose."""
    stand_in = models.BooleanField(default=False)
    """Whether the forest answers because the adapter was not ready."""
    model_version = models.CharField(max_length=40, blank=True)
    model_fields = models.JSONField(default=list)
    """What that model says of each word: the columns of the job's results."""
    model_tiers = models.JSONField(default=dict)
    """That model's tier for each language."""
    language = models.CharField(max_length=10, blank=True)
    total_words = models.PositiveIntegerField(default=0)
    done_words = models.PositiveIntegerField(default=0)
    word_cost = models.FloatField(default=1.0, db_default=1.0)
    """How many ordinary words one of its words counts as, in the client's share."""
    started_at = models.DateTimeField(null=True)
    queued_at = models.DateTimeField(null=True)
    shared = models.BooleanField(default=False, db_default=True)
    """Whether a paste has a page. Those of the first release all do."""

    @property
    def options(self) -> Options:
        return Options(**self.choices)

    @options.setter
    def options(self, options: Options) -> None:
        self.choices = {k: v for k, v in vars(options).items() if k not in _SET_BY_THE_SITE}


class Paste(models.Model):
    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    text = models.BinaryField()


class Upload(models.Model):
    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    name = models.TextField()
    choices = models.BinaryField(default=b"")
    """What the user has said of the file."""
    parse = models.BinaryField(default=b"")
    """Its first rows, and the layout and reading that those choices gave."""
    decisions = models.BinaryField(default=b"")
    """How it was read, in words."""
    text_version = models.CharField(max_length=32, blank=True)
    """The `version` of the parts that are read: a workbook's sheet as CSV, or else the file's."""


class FilePart(models.Model):
    """A part of an upload. It is in the database so that workers need no shared disk."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts")
    version = models.CharField(max_length=32, blank=True)
    """Empty for the file as it was sent."""
    number = models.PositiveIntegerField()
    data = models.BinaryField()


class Step(models.Model):
    """A piece of a job that one worker claims: planning it, scoring a chunk, or summing up."""

    class Kind(models.TextChoices):
        PLAN = "plan"
        SCORE = "score"
        SUMMARISE = "summarise"

    job = models.ForeignKey(Job, models.CASCADE, related_name="steps", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    number = models.PositiveIntegerField(default=0)
    queue = models.CharField(max_length=10)
    words = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=32, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    done = models.BooleanField(default=False)
    data = models.BinaryField(default=b"")
    """What to do. Once done: a `Result`, an explanation, a paste's words or a table's survey."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "kind", "number"], name="step_once")]
        indexes = [
            models.Index(
                fields=["job", "queue", "number"], condition=models.Q(done=False), name="open_steps"
            )
        ]


class TableText(models.Model):
    """One distinct text of a table."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="texts", db_index=False)
    number = models.PositiveIntegerField()
    digest = models.CharField(max_length=24)
    label = models.TextField()
    opening = models.TextField()
    language = models.CharField(max_length=10)
    words = models.PositiveIntegerField()
    expected_ms = models.FloatField()
    result = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "digest"], name="text_once")]
        indexes = [
            models.Index(fields=["job", "number"], name="texts_in_order"),
            models.Index(fields=["job", "expected_ms"], name="texts_by_time"),
        ]

    @property
    def language_name(self) -> str:
        return LANGUAGES[self.language].name


class Insight(models.Model):
    """A summary table of a finished upload."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="insights")
    name = models.CharField(max_length=20)
    rows = models.PositiveIntegerField()
    records = models.BinaryField()


class Room(Kept):
    """A class guessing at one text at a time. `session` is the lecturer's."""

    code = models.CharField(max_length=8, unique=True)
    round = models.PositiveIntegerField(default=1)
    """The number of the present text."""
    revealed = models.BooleanField(default=False)
    scored = models.BinaryField()
    """The text, and the last update of the job that scored it."""
    result = models.BinaryField(default=b"")


class Student(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="students", db_index=False)
    session = models.CharField(max_length=24)
    picks = models.JSONField(default=list)
    """The numbers of the words tapped in the present round."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "session"], name="student_once")]


class Worker(models.Model):
    """A worker process, as it last described itself."""

    name = models.CharField(max_length=32, primary_key=True)
    seen_at = models.DateTimeField()
    predictors = models.JSONField()
    """Each predictor's `state`, with its `version`, `progress` or `reason`."""

    @classmethod
    def alive(cls) -> "models.QuerySet[Worker]":
        return cls.objects.filter(seen_at__gt=timezone.now() - WORKER_SILENCE)
