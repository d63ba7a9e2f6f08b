"""Derives the int8 model from the torch one, and checks it against it.

python -m predictor.models.export MODEL_FOLDER NEW_FOLDER
"""

import shutil
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from predictor.errors import ModelUnavailableError
from predictor.features.matrix import feature_matrix
from predictor.measures import LOG, MEASURES
from predictor.models import int8
from predictor.models.backbone import Backbone
from predictor.models.folder import read_manifest
from predictor.models.int8_cache import run_exporter
from predictor.models.network import Network
from predictor.models.quantisation import Int8Linear, write_int8
from predictor.models.tokenizer import TOKENIZER, batches
from predictor.text.prepare import prepare_words
from predictor.text.samples import sample_words
from predictor.text.sentences import Sentence

MOST_MEAN_DIFFERENCE = 0.01
_LANGUAGES = ("en", "de", "fi", "ru", "he", "hi", "ko", "zh")


class SmoothedLinear(Int8Linear):
    """The same linear map, with half of each input channel's size moved into the weights.

    A few of XLM-R's channels are far larger than the rest.
    """

    def __init__(self, linear: nn.Linear, largest: Tensor) -> None:
        size = (largest.clamp(min=1e-2) / linear.weight.abs().amax(0).clamp(min=1e-6)).sqrt()
        super().__init__((linear.weight * size).T, linear.bias)
        self.shrink = nn.Parameter(1 / size)

    def forward(self, states: Tensor) -> Tensor:
        return super().forward(states * self.shrink)


class Exportable(nn.Module):
    """The network as it is exported: from the pieces' embeddings to the words' outputs."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.model, self.head = network.encoder.model, network.head

    def forward(
        self, pieces: Tensor, mask: Tensor, piece_words: Tensor, features: Tensor
    ) -> Tensor:
        states = self.model(inputs_embeds=pieces, attention_mask=mask).last_hidden_state
        belongs = (torch.arange(features.shape[0])[:, None] == piece_words.flatten()).float()
        words = belongs @ states.flatten(0, 1) / belongs.sum(1, keepdim=True)
        outputs: Tensor = self.head(words, features).mean(0)
        return outputs


@torch.no_grad()
def export(folder: Path, out: Path) -> None:
    manifest = read_manifest(folder)
    network = Network.load(folder, manifest)

    def sample(seed: int) -> tuple[list[Sentence], np.ndarray]:
        texts = (prepare_words(sample_words(c, 60, seed, "small"), c) for c in _LANGUAGES)
        sentences = [sentence for text in texts for sentence in text.sentences]
        features = feature_matrix(sentences, manifest.features)
        return sentences, np.pad(features, [(0, 0), (0, manifest.settings.get("state_width", 0))])

    calibration, check = sample(0), sample(1)
    wanted = network.begin(*check)()

    out.mkdir()
    shutil.copyfile(Backbone(**manifest.settings["backbone"]).fetch() / TOKENIZER, out / TOKENIZER)
    embeddings = _in_bytes(network.encoder.model.get_input_embeddings().weight.numpy())
    np.save(out / int8.EMBEDDINGS, embeddings)
    _smooth(network, *calibration)
    batch = next(batches(network.encoder.tokenizer.windows(calibration[0]), 256))
    inputs = int8.inputs(embeddings, batch, calibration[1])
    grid, words = {0: "windows", 1: "length"}, {0: "words"}
    axes = dict.fromkeys(inputs, grid) | {"features": words, "outputs": words}
    write_int8(Exportable(network), inputs, axes, out / int8.NETWORK)

    found = int8.Int8Network(out).begin(*check)()
    # Differences between logs are shares.
    logs = [MEASURES[name].link is LOG for name in manifest.measures]
    difference = np.abs((found - wanted) * manifest.settings["scale"])[:, logs].mean()
    if not difference < MOST_MEAN_DIFFERENCE:
        raise ModelUnavailableError(
            f"The adapter's int8 model differs from the model by {difference:.1%} on this "
            "machine, so it is not used. `--exact` scores without it."
        )


def _in_bytes(vectors: np.ndarray) -> np.ndarray:
    """The embeddings in int8, with a scale for each of the 250,000 rows."""
    rows = np.empty(len(vectors), [("scale", "f4", (1,)), ("values", "i1", vectors.shape[1])])
    rows["scale"] = np.maximum(vectors.max(1), -vectors.min(1))[:, None] / 127 + 1e-12
    for start in range(0, len(rows), 10_000):
        part = slice(start, start + 10_000)
        rows["values"][part] = (vectors[part] / rows["scale"][part]).round()
    return rows


def _smooth(network: Network, sentences: list[Sentence], features: np.ndarray) -> None:
    """Put `SmoothedLinear` in place of the backbone's linear layers. The adapters are small."""
    model = network.encoder.model
    layers = {
        name: layer
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear) and "adapters" not in name
    }
    seen: dict[nn.Module, list[Tensor]] = {layer: [] for layer in layers.values()}
    for layer in seen:
        layer.register_forward_pre_hook(lambda it, x: seen[it].append(x[0].abs().amax((0, 1))))
    network.begin(sentences, features)()
    for name, layer in layers.items():
        model.set_submodule(name, SmoothedLinear(layer, torch.stack(seen[layer]).amax(0)))


if __name__ == "__main__":
    run_exporter(export)
