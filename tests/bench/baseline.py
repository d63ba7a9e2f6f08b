"""The baseline: all of XLM-R with an adapter, as `adapters` runs it out of the box."""

import logging
import time
from collections.abc import Sequence
from functools import cache
from typing import Any

import adapters
import torch
import transformers

from predictor.models.backbone import XLM_R
from predictor.models.device import pick_device
from predictor.models.tokenizer import TOKENIZER
from predictor.text.prepare import prepare_text, prepare_words
from predictor.text.sentences import Sentence
from tests.bench import corpus

_BATCH = 16
_GPU_BATCHES = (16, 64, 256, 1024)


@cache
def _loaded() -> tuple[Any, Any]:
    folder = XLM_R.fetch()
    transformers.logging.set_verbosity_error()
    logging.getLogger("adapters").setLevel(logging.ERROR)
    model = adapters.AutoAdapterModel.from_pretrained(folder)
    model.add_adapter("task", "seq_bn")
    model.add_tagging_head("task", num_labels=4)
    model.set_active_adapters("task")
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / TOKENIZER), pad_token="<pad>"
    )
    return model.eval().to(pick_device()), tokenizer


@torch.no_grad()
def _seconds(sentences: Sequence[Sentence], batch: int = _BATCH) -> float:
    """The forward passes alone, in fp32, on batches sorted by length."""
    model, tokenizer = _loaded()
    ids = sorted(tokenizer([" ".join(s.words) for s in sentences])["input_ids"], key=len)
    parts = [{"input_ids": ids[n : n + batch]} for n in range(0, len(ids), batch)]
    inputs = [tokenizer.pad(part, return_tensors="pt").to(model.device) for part in parts]
    model(**inputs[0]).logits.cpu()
    started = time.perf_counter()
    outputs = [model(**part).logits for part in inputs]
    outputs[-1].cpu()  # Waits for a GPU.
    return time.perf_counter() - started


@cache
def words_a_second() -> float:
    """The best of three passes on a CPU, and of the batch sizes on a GPU."""
    on_gpu = pick_device().type == "cuda"
    words = 200_000 if on_gpu else 4_000
    texts = (prepare_words(text, code) for code, text in corpus.texts(words))
    sentences = [sentence for text in texts for sentence in text.sentences]
    return words / min(_seconds(sentences, n) for n in (_GPU_BATCHES if on_gpu else [_BATCH] * 3))


def milliseconds(text: str) -> float:
    return 1000 * _seconds(prepare_text(text).sentences)
