"""Loads the model that some options name, once for each state of its files."""

import threading
from importlib import import_module
from typing import Any

from predictor.models.backbone import backbones_of
from predictor.models.folder import Manifest, folder_stamp, read_manifest
from predictor.models.gpu import has_gpu
from predictor.models.model import Model
from predictor.options import NATIVE, PREDICTORS, Options

_loading = {name: threading.Lock() for name in PREDICTORS}
_loaded: dict[Options, tuple[object, Model]] = {}
"""Each model, after the stamp of the files that it was loaded from."""


def load_model(options: Options) -> Model:
    """The model that a folder holds now, loaded again only if its files have changed."""
    if options.readers != NATIVE:  # Before anything is downloaded.
        read_manifest(options.folder).check_readers(options.readers, options.language)
    own = Options(predictor=options.predictor, model=options.folder.parent, exact=options.exact)
    with _loading[own.predictor]:
        # A loop, since a folder that is replaced while it loads gives parts of two models.
        while (stamp := folder_stamp(own.folder)) != _loaded.get(own, [False])[0]:
            _loaded[own] = stamp, import_module(f"predictor.models.{own.predictor}").Predictor(own)
        model = _loaded[own][1]
    return model.using(options.readers, options.lm)


def loading_state(manifest: Manifest) -> dict[str, Any]:
    """The `state` of a model that another thread is loading, and any download's `progress`."""
    if backbones := backbones_of(manifest.settings):
        from predictor.models.adapter import has_int8_models

        if not has_int8_models(manifest):
            if not all(backbone.on_disk() for backbone in backbones):
                arrived = sum(backbone.arrived_bytes() for backbone in backbones)
                whole = sum(backbone.download_bytes for backbone in backbones)
                return {"state": "downloading", "progress": round(arrived / max(whole, 1), 3)}
            if not has_gpu():
                return {"state": "compiling"}
    return {"state": "loading"}
