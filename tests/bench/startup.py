"""Starting the one-process app, meeting each language, and the memory that it then holds."""

import contextlib
import time
from collections.abc import Iterator

import httpx

from predictor import LANGUAGES
from predictor.text.samples import sample_words
from tests.bench.figures import Figure, Sizes, resident_mb
from tests.support.deployment import Deployment, deployment


def _text(code: str, words: int) -> str:
    return " ".join(sample_words(code, words, words, "small"))


def _answer_seconds(site: Deployment, text: str, **options: str) -> float:
    started = time.perf_counter()
    site.predict(text, **options).raise_for_status()
    return time.perf_counter() - started


def start(sizes: Sizes) -> Iterator[Figure]:
    """Warm: the database is migrated and the adapter's int8 model is built."""
    with deployment() as site:
        (first_run,) = site.ready()
        first_run.kill()
        first_run.wait()
        text, started = _text("en", 20), time.perf_counter()
        server = site.start("serve", "--port", site.port)
        while server.poll() is None:
            with contextlib.suppress(httpx.TransportError):
                if site.predict(text).is_success:
                    break
            time.sleep(0.05)
        yield Figure("Warm start to first answer", time.perf_counter() - started, "s", at_most=5)

        time.sleep(3)
        texts = {code: _text(code, 20) for code in LANGUAGES if code != "en"}
        firsts = {code: _answer_seconds(site, text, language=code) for code, text in texts.items()}
        slowest = max(firsts, key=firsts.__getitem__)
        yield Figure(
            f"First use of a language, at worst ({slowest})", firsts[slowest], "s", at_most=0.5
        )
        words = sizes.words // 200
        with resident_mb(server) as (memory,):
            for code in LANGUAGES:
                _answer_seconds(site, _text(code, words), language=code)
        yield Figure(
            f"Memory after {words:,} words in each language", max(memory), "MB", at_most=1500
        )
