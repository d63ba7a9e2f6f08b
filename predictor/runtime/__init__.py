"""Threads, processes and chunks: how the library's work is spread over a machine."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
