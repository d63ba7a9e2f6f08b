"""The site, the API, the workers and the `dwellmap` command."""
