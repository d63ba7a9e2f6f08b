"""Errors whose messages are written for the person who caused them."""


class DwellmapError(Exception):
    """The base of every error that is safe and useful to show."""


class InputError(DwellmapError, ValueError):
    """A text, table or option cannot be used as given."""


class ModelUnavailableError(DwellmapError, RuntimeError):
    """A predictor's files cannot be fetched or opened."""
