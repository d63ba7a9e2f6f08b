"""Loads this worker's predictors in the background, and says how far each has come."""

import gc
import logging
import threading
import time
from collections.abc import Callable

from django.conf import settings

from predictor import PREDICTORS, ModelUnavailableError
from predictor.models.backbone import Backbone
from predictor.models.base import Model, load_model, model_folder
from predictor.models.folder import Manifest, read_manifest
from predictor.models.gpu import has_gpu
from predictor.scoring import score_sentences
from predictor.text.prepare import prepare_text
from webapp.jobs.availability import Availability

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 60
_WARM_UP = "A worker is ready once it has scored this sentence."
_OTHER_TRANSCRIBER = "Una frase más."


class Slot:
    """One predictor in this process."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.model: Model | None = None
        self._manifest: Manifest | None = None
        self._failure = ""

    def report(self) -> Availability:
        if self.model:
            return {"state": "ready", "version": self.model.version}
        if self._failure:
            return {"state": "unavailable", "reason": self._failure}
        if self._manifest and "backbone" in self._manifest.settings:
            from predictor.models.adapter import is_compiled

            backbone = Backbone(**self._manifest.settings["backbone"])
            if not is_compiled(self._manifest):
                if not backbone.on_disk():
                    return {"state": "downloading", "progress": round(backbone.progress(), 3)}
                if not has_gpu():
                    return {"state": "compiling"}
        return {"state": "loading"}

    def look(self) -> bool:
        """Find out, without loading anything, whether the model exists."""
        try:
            self._manifest = read_manifest(model_folder(self.name, settings.MODEL_DIR))
        except ModelUnavailableError as error:
            logger.warning("%s", error)
            self._failure = f"This site has no usable {self.name} model."
        return not self._failure

    def load(self, changed: Callable[[], None]) -> None:
        """Keep trying, as the network may come back."""
        while not self.model:
            try:
                self._failure = ""
                model = load_model(self.name, settings.MODEL_DIR)
                list(score_sentences(model, prepare_text(_WARM_UP, "en").sentences))
                self.model = model
                logger.info("%s is ready", model.version)
            except ModelUnavailableError as error:
                logger.warning("%s", error, exc_info=isinstance(error.__cause__, ChildProcessError))
                self._failure = str(error)
            except Exception:
                logger.exception("The %s predictor could not be loaded", self.name)
                self._failure = f"The {self.name} predictor could not be loaded. The log says why."
            changed()
            time.sleep(0 if self.model else _RETRY_SECONDS)
        time.sleep(0.5)  # Whoever was waiting for the model goes first.
        self.model.score(prepare_text(_OTHER_TRANSCRIBER, "es").sentences)
        gc.freeze()  # Later collections need not walk through all that was loaded.


SLOTS = {name: Slot(name) for name in PREDICTORS}


def still_loading() -> str:
    """Why this worker is not ready, or nothing once a predictor has scored its sentence."""
    if any(slot.model for slot in SLOTS.values()) and not any(
        slot.report()["state"] == "loading" for slot in SLOTS.values()
    ):
        return ""
    return " ".join(f"The {name} is {slot.report()['state']}." for name, slot in SLOTS.items())


def load_in_background(changed: Callable[[], None]) -> None:
    slots = [slot for slot in SLOTS.values() if slot.look()]
    for slot in slots:
        threading.Thread(target=slot.load, args=[changed], name=slot.name, daemon=True).start()
    threading.Thread(target=prepare_text, args=[_WARM_UP], name="detection", daemon=True).start()
