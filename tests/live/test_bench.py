import re

import pytest

from tests.bench.__main__ import main


@pytest.fixture
def bench(capfd):
    def printed(*arguments):
        main([str(argument) for argument in arguments])
        return capfd.readouterr().out

    return printed


def test_the_benchmark_measures_real_processes(int8_model, redis, postgres, bench):
    sizes = ("--words", 2000, "--sockets", 4, "--load-seconds", 2)
    out = bench("stages", "accuracy", "room", "load", *sizes)
    figures = dict(re.findall(r"^ +(\S.*?)  +([\d,.e-]+) ", out, re.MULTILINE))
    assert "Not measured" not in out
    assert 0 < float(figures["Mean difference, total time"]) < 1
    assert float(figures["The reveal reaches 4 sockets, over Redis"]) > 0
    assert (figures["not whole"], figures["missing or doubled at the end"]) == ("0", "0")
    assert float(figures["Pastes by 4 clients in 2 s"]) == 4
    assert float(figures["Peak memory, web, in fifth 5 of the run"]) > 30


def test_a_bystander_is_timed_beside_each_load(int8_model, bench):
    out = bench("neighbours", "--words", 2000, "--repeats", 2)
    ratios = re.findall(r"against the idle median +([\d.]+) x", out)
    assert len(ratios) == 5
    assert all(float(ratio) > 0 for ratio in ratios)
