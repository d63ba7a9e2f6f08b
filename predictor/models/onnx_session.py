"""Opens an ONNX model the same way for the trees and for the network."""

from pathlib import Path

import onnxruntime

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
