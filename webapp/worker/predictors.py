"""Loads this worker's predictors in the background, and says how far each has come."""

import gc
import logging
import threading
import time
from collections.abc import Callable
from typing import cast

from django.conf import settings

from predictor import PREDICTORS, Model, ModelUnavailableError, Options
from predictor.models import Manifest, load_model, loading_state, read_manifest
from predictor.text import prepare_text
from webapp.jobs.availability import Availability

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 60
_WARM_UP = "A worker is ready once it has scored this sentence."
_OTHER_TRANSCRIBER = "Una frase más."


class Slot:
    """One predictor in this process."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._options = Options(predictor=name, model=settings.MODEL_DIR)
        self.model: Model | None = None
        self._manifest: Manifest | None = None
        self._failure = ""

    def report(self) -> Availability:
        if self.model:
            return {"state": "ready", "version": self.model.version}
        if self._failure:
            return {"state": "unavailable", "reason": self._failure}
        state = loading_state(self._manifest) if self._manifest else {"state": "loading"}
        return cast(Availability, state)

    def look(self) -> bool:
        """Find out, without loading anything, whether the model exists."""
        try:
            self._manifest = read_manifest(self._options.folder)
        except ModelUnavailableError as error:
            logger.warning("%s", error)
            self._failure = f"This site has no usable {self.name} model."
        return not self._failure

    def load(self, changed: Callable[[], None]) -> None:
        """Load the model, and keep trying if that fails, as the network may come back."""
        while not self.model:
            try:
                self._failure = ""
                model = load_model(self._options)
                model.predict(_WARM_UP, "en")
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
        self.model.predict(_OTHER_TRANSCRIBER, "es")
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
