"""Heatmaps as HTML and SVG, for the site's pages and for notebooks."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
