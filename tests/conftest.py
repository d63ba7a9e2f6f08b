import csv
import io

import pytest
from hypothesis import settings

from predictor import PREDICTORS, ModelUnavailableError
from predictor.models.backbone import DISTILGPT2, XLM_R
from tests.support import tiny
from tests.support.needs import ROOT, missing
from webapp.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def backbone():
    try:
        DISTILGPT2.fetch()
        return XLM_R.fetch()
    except ModelUnavailableError as error:
        return missing(str(error))


@pytest.fixture(params=PREDICTORS)
def each_predictor(request):
    if request.param == "adapter":
        request.getfixturevalue("backbone")
    return request.param


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    return tiny.backbone(tmp_path_factory.mktemp("backbone"))


@pytest.fixture(scope="session")
def tiny_language_model(tmp_path_factory):
    return tiny.language_model(tmp_path_factory.mktemp("language-model"))


@pytest.fixture(scope="session")
def corpora():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("The eye-tracking corpora are not in ../shared/data.")
    return folder


@pytest.fixture
def command(capfd):
    """Runs `dwellmap ARGS` in this process, and gives its status, output and errors."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capfd.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def to_file(contents, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode(encoding))
        return path

    return to_file


@pytest.fixture
def score(command, write):
    """The rows that `dwellmap score` gives for a file's contents."""

    def rows(contents, *options, **saved_as):
        path = write(contents, **saved_as)
        status, out, errors = command("score", path, "--predictor", "forest", *options)
        assert status == 0, errors
        return list(csv.DictReader(io.StringIO(out, newline="")))

    return rows


@pytest.fixture
def refusal(command, write):
    """The message with which `dwellmap score` refuses a file's contents."""

    def message(contents, *options, **saved_as):
        path = write(contents, **saved_as)
        status, out, errors = command("score", path, "--predictor", "forest", *options)
        assert (status, out) == (1, "")
        return errors

    return message
