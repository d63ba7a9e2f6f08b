"""The site, the API, the workers and the `dwellmap` command."""

import predictor  # noqa: F401  # First, as it turns the libraries' telemetry off.
