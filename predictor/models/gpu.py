"""Whether the adapter runs on a GPU. torch takes seconds to import, so it is asked last."""

from predictor.models.device_choice import device_setting, has_driver


def has_gpu() -> bool:
    chosen = device_setting()
    if chosen == "cpu" or (chosen == "auto" and not has_driver()):
        return False
    from predictor.models.device import pick_device

    return pick_device().type == "cuda"
