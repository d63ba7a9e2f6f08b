import pytest

from tests.support.sheets import frame


@pytest.fixture
def scored(command, write, tmp_path):
    """The rows and the summary tables that `score` gives for a path or for contents, as strings."""

    def tables(source, *options):
        path = write(source) if isinstance(source, str | bytes) else source
        folder = tmp_path / "summary"
        status, out, errors = command(
            "score", path, "--predictor", "forest", "--insights", folder, *options
        )
        assert status == 0, errors
        return frame(out), {it.stem: frame(it.read_text("utf-8")) for it in folder.iterdir()}

    return tables
