"""Loads the model that some options name, once for each state of its files."""

import threading
from importlib import import_module
from typing import Any

from predictor.models.backbone import Backbone
from predictor.models.folder import Manifest, folder_stamp
from predictor.models.gpu import has_gpu
from predictor.models.model import Model
from predictor.options import PREDICTORS, Options

_loading = {name: threading.Lock() for name in PREDICTORS}
_loaded: dict[Options, tuple[object, Model]] = {}
"""Each model, after the stamp of the files that it was loaded from."""


def load_model(options: Options) -> Model:
    """The model that a folder holds now, loaded again only if its files have changed."""
    own = Options(predictor=options.predictor, model=options.folder.parent, exact=options.exact)
    with _loading[own.predictor]:
        # A loop, since a folder that is replaced while it loads gives parts of two models.
        while (stamp := folder_stamp(own.folder)) != _loaded.get(own, [False])[0]:
            _loaded[own] = stamp, import_module(f"predictor.models.{own.predictor}").Predictor(own)
        return _loaded[own][1]


def loading_state(manifest: Manifest) -> dict[str, Any]:
    """The `state` of a model that another thread is loading, and any download's `progress`."""
    if "backbone" in manifest.settings:
        from predictor.models.adapter import has_int8_model

        backbone = Backbone(**manifest.settings["backbone"])
        if not has_int8_model(manifest):
            if not backbone.on_disk():
                return {"state": "downloading", "progress": round(backbone.progress(), 3)}
            if not has_gpu():
                return {"state": "compiling"}
    return {"state": "loading"}
