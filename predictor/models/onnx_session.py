"""Opens an ONNX model the same way for the trees and for the network."""

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

# For Windows' own event tracing, and for a program that imported ONNX Runtime before Dwellmap.
onnxruntime.disable_telemetry_events()


def open_session(model: bytes | Path) -> onnxruntime.InferenceSession:
    """An ONNX Runtime session on one thread.

    Whole batches run side by side, which is quicker than sharing each one.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
    options.log_severity_level = 3
    # That fused kernel is slower than its two parts, by a sixth of the network's whole time.
    return onnxruntime.InferenceSession(
        model, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


@cache
def overflows_on_signed_bytes() -> bool:
    """Whether products with 8-bit signed weights saturate here, as on x86 without VNNI."""
    weights = numpy_helper.from_array(np.full((64, 16), 127, np.int8), "weights")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["inputs", "weights"], ["sums"])],
        "probe",
        [helper.make_tensor_value_info("inputs", TensorProto.UINT8, [8, 64])],
        [helper.make_tensor_value_info("sums", TensorProto.INT32, [8, 16])],
        [weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    inputs = {"inputs": np.full((8, 64), 255, np.uint8)}
    (sums,) = open_session(model.SerializeToString()).run(None, inputs)
    return bool((sums != 64 * 255 * 127).any())
