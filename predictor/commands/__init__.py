"""The subcommands of `dwellmap` that need no site. Each imports heavy code only to run."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
