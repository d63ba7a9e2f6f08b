"""Tables in, the same rows with predictions out. One path serves every interface."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
