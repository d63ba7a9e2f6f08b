"""The release's number."""

from importlib import metadata

__version__ = metadata.version("dwellmap")
