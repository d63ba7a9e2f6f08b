"""The Prometheus metrics that one process counts."""

from prometheus_client import Counter, Gauge, Histogram

RESPONSES = Counter("dwellmap_responses", "Responses of this process", ["status"])
SOCKETS = Gauge("dwellmap_open_sockets", "Sockets open to this process")
WORDS = Counter("dwellmap_scored_words", "Words that this process scored", ["predictor"])
STEP_SECONDS = Histogram("dwellmap_step_seconds", "The time that a step took", ["queue"])
