"""The page in Chromium."""

import contextlib
import gzip
import statistics
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from predictor import InputError
from predictor.text.samples import sample_words
from tests.bench import baseline, corpus
from tests.bench.figures import Figure, Sizes
from tests.support.deployment import deployment
from tests.support.services import find_program, until

CHROMIUM = ("chromium", "chromium-browser", "google-chrome")

_PASTE = """async (text) => {
  const byId = (id) => document.getElementById(id);
  const [box, result, heatmap] = ["text", "result", "heatmap"].map(byId);
  const frame = () => new Promise(requestAnimationFrame);
  box.value = text;
  await frame();
  await new Promise((resolve) => setTimeout(resolve, 20 + 17 * Math.random())); // Any moment.
  const started = performance.now();
  box.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertFromPaste" }));
  const frames = [];
  let first = null;
  for (let last = started; result.dataset.state === "running"; ) {
    heatmap.scrollBy(0, 60);
    await frame();
    const now = performance.now();
    if (first) frames.push(now - last);
    if (heatmap.querySelector(".word")) first ??= now - started;
    last = now;
  }
  if (result.dataset.state !== "done") throw new Error(byId("problem").textContent);
  return { first, all: performance.now() - started, frames, scrolled: heatmap.scrollTop };
}"""


@contextlib.contextmanager
def _page() -> Iterator[Any]:
    try:
        from playwright.sync_api import sync_playwright
    except ImportError as error:
        raise InputError("playwright is not installed.") from error
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_program(*CHROMIUM)).new_page()


def _pasted(page: Any, texts: list[str]) -> dict[str, list[float]]:
    """From the paste to the frame that holds the colours, with a pause between pastes."""
    times: dict[str, list[float]] = {"first": [], "all": []}
    for text in texts:
        page.wait_for_timeout(400)
        measured = page.evaluate(_PASTE, text)
        for name, values in times.items():
            values.append(measured[name])
    return times


def paste(sizes: Sizes) -> Iterator[Figure]:
    """New 200-word texts in six languages, on the idle one-process app and beside an upload."""
    texts = corpus.pastes(200, seed=4)
    warming, idle_texts, busy_texts = (list(islice(texts, n)) for n in (6, *[sizes.repeats] * 2))
    by_baseline = statistics.median(map(baseline.milliseconds, idle_texts[:12]))
    with deployment() as site, _page() as page:
        table = corpus.write_table(site.folder, sizes.words).read_bytes()
        site.ready()
        page.goto(site.url)
        _pasted(page, warming)
        idle = _pasted(page, idle_texts)
        job = site.upload(table, predictor="adapter").headers["Location"]
        until(lambda: site.http.get(job).json()["done_words"], "the upload to start")
        busy = _pasted(page, busy_texts)
        if site.http.get(job).json()["state"] != "running":
            raise InputError("The upload ended before the pastes did. Give more --words.")
    yield Figure("Baseline on such a text", by_baseline, "ms")
    for name, times_sooner in (("first", 10), ("all", 4)):
        median = statistics.median(idle[name])
        yield Figure(f"{name.capitalize()} colours, median", median, "ms")
        yield Figure("  sooner than baseline", by_baseline / median, "x", times_sooner)
        worst = float(np.percentile(busy[name], 95))
        yield Figure(f"  beside an upload of {sizes.words:,} words, p95", worst, "ms")
        yield Figure("  against the idle median", worst / median, "x", at_most=3)


def page(sizes: Sizes) -> Iterator[Figure]:
    """What a first visit loads, and the frames while a paste of the largest size streams in."""
    text = " ".join(sample_words("en", 25_000, 5))[:100_000]
    with deployment() as site, _page() as browser:
        site.ready()
        responses: list[Any] = []
        browser.on("response", lambda response: responses.append(response))
        browser.goto(site.url, wait_until="networkidle")
        weight = sum(len(gzip.compress(response.body())) for response in responses)
        measured = browser.evaluate(_PASTE, text)
    yield Figure("The first page, compressed", weight / 1000, "KB", at_most=150)
    yield Figure("100,000 characters: first colours", measured["first"], "ms")
    yield Figure("  all colours", measured["all"], "ms")
    yield Figure("  scrolled meanwhile", measured["scrolled"], "px")
    yield Figure("  time between frames, p95", float(np.percentile(measured["frames"], 95)), "ms")
    yield Figure("  time between frames, at worst", max(measured["frames"]), "ms")
