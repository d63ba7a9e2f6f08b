"""Writes a torch module as an ONNX model whose large products are in 8 bits."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from predictor.models.onnx_session import overflows_on_signed_bytes


class Int8Linear(nn.Module):
    """A linear map whose inputs fill the range -1 to 1, whatever the batch.

    Each token's vector is divided by its own largest value. One fixed 8-bit scale then fits every
    token, and no text can move another's numbers. Subclasses even out the channels first.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(weight.contiguous()), nn.Parameter(bias)

    def forward(self, states: Tensor) -> Tensor:
        top = states.abs().amax(-1, keepdim=True) + 1e-12
        return (states * (1 / top)) @ self.weight * top + self.bias


class _Once(quantization.CalibrationDataReader):
    def __init__(self, inputs: dict[str, np.ndarray]) -> None:
        self._remaining: Iterator[dict[str, np.ndarray]] = iter([inputs])

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._remaining, None)


def write_int8(
    module: nn.Module,
    inputs: dict[str, np.ndarray],
    axes: dict[str, dict[int, str]],
    path: Path,
    all_bits: bool = False,
) -> None:
    """Write the module, with each `Int8Linear` quantised.

    `axes` names the free axes of its inputs and then of its outputs. Weights get 7 bits, which
    is quick on every processor. With `all_bits` they get 8, unsigned and slower where need be.
    """
    unsigned = all_bits and overflows_on_signed_bytes()
    plain = path.with_name("plain.onnx")
    torch.onnx.export(
        module.eval(),
        tuple(map(torch.from_numpy, inputs.values())),
        plain,
        input_names=list(inputs),
        output_names=[name for name in axes if name not in inputs],
        dynamic_axes=axes,
        dynamo=False,
    )
    weights = {f"{n}.weight" for n, part in module.named_modules() if isinstance(part, Int8Linear)}
    products = [
        (node.name, node.input[0])
        for node in onnx.load(plain).graph.node
        if weights & {*node.input}
    ]
    scale = {"scale": np.array(1 / 127, np.float32), "zero_point": np.array(128, np.uint8)}
    quantization.quantize_static(
        plain,
        path,
        _Once(inputs),
        nodes_to_quantize=[name for name, _ in products],
        op_types_to_quantize=["MatMul"],
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QUInt8 if unsigned else quantization.QuantType.QInt8,
        per_channel=True,
        reduce_range=not all_bits,
        extra_options={
            "OpTypesToExcludeOutputQuantization": ["MatMul"],
            "TensorQuantOverrides": {states: [dict(scale)] for _, states in products},
        },
    )
    plain.unlink()
