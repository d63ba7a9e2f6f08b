"""Loads this worker's predictors in the background, and says how far each has come."""

import logging
import threading
import time
from collections.abc import Callable

from django.conf import settings

from predictor import PREDICTORS, ModelUnavailableError
from predictor.models.backbone import Backbone
from predictor.models.base import Model, load_model, model_folder
from predictor.models.folder import read_manifest
from predictor.scoring import score_sentences
from predictor.text.prepare import prepare_text
from webapp.jobs.availability import Availability

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 60
_WARM_UP = "A worker is ready once it has scored this sentence."


class Slot:
    """One predictor in this process."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.model: Model | None = None
        self._backbone: Backbone | None = None
        self._failure = ""

    def report(self) -> Availability:
        if self.model:
            return {"state": "ready", "version": self.model.manifest.version}
        if self._failure:
            return {"state": "unavailable", "reason": self._failure}
        if self._backbone and not self._backbone.on_disk():
            return {"state": "downloading", "progress": round(self._backbone.progress(), 3)}
        return {"state": "loading"}

    def look(self) -> bool:
        """Find out, without loading anything, whether the model exists and needs a download."""
        try:
            manifest = read_manifest(model_folder(self.name, settings.MODEL_DIR))
        except ModelUnavailableError as error:
            logger.warning("%s", error)
            self._failure = f"This site has no usable {self.name} model."
            return False
        if "backbone" in manifest.settings:
            self._backbone = Backbone(**manifest.settings["backbone"])
        return True

    def load(self, changed: Callable[[], None]) -> None:
        """Keep trying, as the network may come back."""
        while not self.model:
            try:
                if self._backbone and not self._backbone.on_disk():
                    self._failure = ""
                    self._backbone.fetch()
                model = load_model(self.name, settings.MODEL_DIR)
                list(score_sentences(model, prepare_text(_WARM_UP).sentences))
                self.model = model
                logger.info("%s is ready", model.manifest.version)
            except ModelUnavailableError as error:
                logger.warning("%s", error)
                self._failure = str(error)
            except Exception:
                logger.exception("The %s predictor could not be loaded", self.name)
                self._failure = f"The {self.name} predictor could not be loaded. The log says why."
            changed()
            time.sleep(0 if self.model else _RETRY_SECONDS)


SLOTS = {name: Slot(name) for name in PREDICTORS}


def load_in_background(changed: Callable[[], None]) -> None:
    slots = [slot for slot in SLOTS.values() if slot.look()]
    for slot in slots:
        threading.Thread(target=slot.load, args=[changed], name=slot.name, daemon=True).start()
