"""The adapter set-ups of the DMG paper, and our own, as configurations."""

from dataclasses import dataclass, replace

from predictor.models.backbone import XLM_R, Backbone
from predictor.models.encoder import Pooling
from predictor.training.optimisation import Schedule

XLM_R_LARGE = Backbone("FacebookAI/xlm-roberta-large", "c23d21b0620b635a76227c604d44e43a9f0ee389")
ROBERTA = Backbone("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b")

TRAINED_HERE = "train"
HUB_LANGUAGE_ADAPTERS = "AdapterHub/xlm-roberta-base-{language}-wiki_pfeiffer"


@dataclass(frozen=True)
class Setup:
    backbone: Backbone = XLM_R
    layers: int | None = None
    pooling: Pooling = "mean"
    per_language: bool = False
    per_measure: bool = False
    language_adapters: str | None = None
    """TRAINED_HERE, or a folder or AdapterHub name in which `{language}` stands for the code."""
    start_from: str | None = None
    """A folder or AdapterHub name of an adapter to fine-tune."""
    languages: tuple[str, ...] | None = None
    told_the_corpus: bool = False
    """Whether it has our head, with the lexical features and the corpus among its inputs."""
    schedule: Schedule = Schedule(epochs=4)


STACK = Setup(per_language=True, language_adapters=TRAINED_HERE)

SETUPS = {
    "together": Setup(),
    "together-per-measure": Setup(per_measure=True, schedule=Schedule(epochs=2)),
    "per-language": Setup(per_language=True),
    "stack": STACK,
    "stack-first-piece": replace(STACK, pooling="first"),
    "stack-adapterhub": replace(STACK, language_adapters=HUB_LANGUAGE_ADAPTERS),
    "stack-large": replace(
        STACK, backbone=XLM_R_LARGE, languages=("en", "zh"), schedule=Schedule(2, rate=5e-4)
    ),
    "roberta-ner": Setup(ROBERTA, start_from="AdapterHub/roberta-base-pf-conll2003"),
    "ours": Setup(
        layers=6,
        told_the_corpus=True,
        schedule=Schedule(
            1, rate=2e-4, head_rate=1e-4, batch_pieces=512, warm_epochs=10, loss="absolute"
        ),
    ),
}
