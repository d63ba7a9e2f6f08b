"""Derives the int8 model from the torch one, and checks it against it.

python -m predictor.models.export MODEL_FOLDER NEW_FOLDER
"""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from predictor.errors import ModelUnavailableError
from predictor.features.matrix import feature_matrix
from predictor.measures import LOG, MEASURES
from predictor.models import int8
from predictor.models.backbone import Backbone
from predictor.models.folder import read_manifest
from predictor.models.network import Network
from predictor.models.tokenizer import TOKENIZER, batches
from predictor.text.prepare import prepare_words
from predictor.text.samples import sample_words
from predictor.text.sentences import Sentence

MOST_MEAN_DIFFERENCE = 0.01
_LANGUAGES = ("en", "de", "fi", "ru", "he", "hi", "ko", "zh")


class SmoothedLinear(nn.Module):
    """The same linear map, with inputs that fill the range -1 to 1 whatever the batch.

    A few of XLM-R's channels are far larger than the rest, so half of each channel's size moves
    into the weights. Each piece is then divided by its own largest value. One fixed 8-bit scale
    now fits every piece, and no text can move another's numbers.
    """

    def __init__(self, linear: nn.Linear, largest: Tensor) -> None:
        super().__init__()
        size = (largest.clamp(min=1e-2) / linear.weight.abs().amax(0).clamp(min=1e-6)).sqrt()
        self.shrink = nn.Parameter(1 / size)
        self.weight = nn.Parameter((linear.weight * size).T.contiguous())
        self.bias = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        states = states * self.shrink
        top = states.abs().amax(-1, keepdim=True) + 1e-12
        return (states * (1 / top)) @ self.weight * top + self.bias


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


class _Once(quantization.CalibrationDataReader):
    def __init__(self, inputs: dict[str, np.ndarray]) -> None:
        self._remaining: Iterator[dict[str, np.ndarray]] = iter([inputs])

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._remaining, None)


@torch.no_grad()
def export(folder: Path, out: Path) -> None:
    manifest = read_manifest(folder)
    network = Network.load(folder, manifest)

    def sample(seed: int) -> tuple[list[Sentence], np.ndarray]:
        texts = (prepare_words(sample_words(c, 60, seed, "small"), c) for c in _LANGUAGES)
        sentences = [sentence for text in texts for sentence in text.sentences]
        return sentences, feature_matrix(sentences, manifest.features)

    calibration, check = sample(0), sample(1)
    wanted = network.begin(*check)()

    out.mkdir()
    shutil.copyfile(Backbone(**manifest.settings["backbone"]).fetch() / TOKENIZER, out / TOKENIZER)
    embeddings = _in_bytes(network.encoder.model.get_input_embeddings().weight.numpy())
    np.save(out / int8.EMBEDDINGS, embeddings)
    _smooth(network, *calibration)
    batch = next(batches(network.encoder.tokenizer.windows(calibration[0]), 256))
    _write(Exportable(network).eval(), int8.inputs(embeddings, batch, calibration[1]), out)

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


def _write(whole: Exportable, inputs: dict[str, np.ndarray], out: Path) -> None:
    plain = out / "plain.onnx"
    grid, words = {0: "windows", 1: "length"}, {0: "words"}
    torch.onnx.export(
        whole,
        tuple(map(torch.from_numpy, inputs.values())),
        plain,
        input_names=list(inputs),
        output_names=["outputs"],
        dynamic_axes=dict.fromkeys(inputs, grid) | {"features": words, "outputs": words},
        dynamo=False,
    )
    graph = onnx.load(plain).graph
    paths = [n for n, part in whole.named_modules() if isinstance(part, SmoothedLinear)]
    weights = {f"{path}.weight" for path in paths}
    products = [node for node in graph.node if weights & set(node.input)]
    scale = {"scale": np.array(1 / 127, np.float32), "zero_point": np.array(128, np.uint8)}
    quantization.quantize_static(
        plain,
        out / int8.NETWORK,
        _Once(inputs),
        nodes_to_quantize=[node.name for node in products],
        op_types_to_quantize=["MatMul"],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # 7-bit weights, as processors without VNNI overflow on 8.
        extra_options={
            "OpTypesToExcludeOutputQuantization": ["MatMul"],
            "TensorQuantOverrides": {node.input[0]: [dict(scale)] for node in products},
        },
    )
    plain.unlink()


if __name__ == "__main__":
    try:
        export(*map(Path, sys.argv[1:]))
    except (ModelUnavailableError, OSError) as error:
        print(int8.unwritable(error) if isinstance(error, OSError) else error, file=sys.stderr)
        sys.exit(int8.REFUSED)
