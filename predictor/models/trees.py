"""Regression trees as plain arrays, run by ONNX Runtime."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from predictor.models.onnx_session import open_session


@dataclass(frozen=True)
class Trees:
    """The nodes of all trees, each tree depth first, so that a left child follows its parent."""

    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    """The largest value of the feature that goes left."""
    to_right: np.ndarray
    """The distance to the right child; 0 in a leaf."""
    value: np.ndarray

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """The mean of the trees."""
        (total,) = self._session.run(None, {"inputs": inputs.astype(np.float32, copy=False)})
        mean: np.ndarray = total[:, 0] / len(self.roots)
        return mean

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        is_leaf = self.to_right == 0
        # ONNX numbers leaves and branches apart, and writes a lone leaf as a branch to itself.
        is_branch = ~is_leaf
        is_branch[self.roots] = True
        branch_number, leaf_number = np.cumsum(is_branch) - 1, np.cumsum(is_leaf) - 1
        number = np.where(is_leaf, leaf_number, branch_number)
        branches = np.flatnonzero(is_branch)
        left, right = branches + ~is_leaf[branches], branches + self.to_right[branches]
        ensemble = helper.make_node(
            "TreeEnsemble",
            ["inputs"],
            ["total"],
            domain="ai.onnx.ml",
            n_targets=1,
            nodes_modes=numpy_helper.from_array(np.zeros(len(branches), np.uint8)),
            nodes_splits=numpy_helper.from_array(self.threshold[branches]),
            leaf_weights=numpy_helper.from_array(self.value[is_leaf].astype(np.float32)),
        )
        lists = {
            "tree_roots": branch_number[self.roots],
            "nodes_featureids": self.feature[branches],
            "nodes_truenodeids": number[left],
            "nodes_trueleafs": is_leaf[left],
            "nodes_falsenodeids": number[right],
            "nodes_falseleafs": is_leaf[right],
            "leaf_targetids": np.zeros(is_leaf.sum()),
        }
        for name, values in lists.items():
            attribute = ensemble.attribute.add(name=name, type="INTS")
            attribute.ints.extend(values.astype(int).tolist())
        graph = helper.make_graph(
            [ensemble],
            "trees",
            [helper.make_tensor_value_info("inputs", TensorProto.FLOAT, [None, None])],
            [helper.make_tensor_value_info("total", TensorProto.FLOAT, [None, 1])],
        )
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("ai.onnx.ml", 5)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        return open_session(model.SerializeToString())
