"""./run, on machines that are made up and with a pip that only takes notes."""

import os
import platform
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support.needs import ROOT

LINUX = {"system": "Linux", "machine": "x86_64", "libc_ver": ("glibc", "2.36")}
MAC = {"system": "Darwin", "machine": "arm64", "mac_ver": ("15.1.1",)}


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    """Sets up on a machine, and gives the commands that ran. Those with `fails` in them fail."""
    run, commands = runpy.run_path(ROOT / "run")["set_up"].__globals__, []
    run |= {"VENV": tmp_path, "PYTHON": tmp_path / "python", "STAMP": tmp_path / "installed"}

    def on(machine, python=(3, 13), driver=None, fails="nothing"):
        def call(command, **_):
            commands.append(" ".join(command))
            return commands[-1].endswith(fails)

        for name, value in machine.items():
            monkeypatch.setattr(platform, name, lambda value=value: value)
        run["sys"] = SimpleNamespace(**vars(sys) | {"version_info": python})
        run["ctypes"] = SimpleNamespace(util=SimpleNamespace(find_library=lambda _: driver))
        monkeypatch.setattr(subprocess, "call", call)
        run["set_up"]()
        return "\n".join(commands)

    on.commands = commands
    return on


@pytest.mark.parametrize(
    ("machine", "python", "reason"),
    [
        (LINUX, (3, 10), "Python 3.11 to 3.14, and this is 3.10"),
        (LINUX, (3, 15), "Python 3.11 to 3.14"),
        (MAC | {"machine": "x86_64"}, (3, 12), "Intel Macs"),
        (MAC | {"mac_ver": ("13.6",)}, (3, 12), "macOS 14"),
        (LINUX | {"libc_ver": ("", "")}, (3, 12), "glibc 2.28"),
        (LINUX | {"libc_ver": ("glibc", "2.17")}, (3, 12), "glibc 2.28"),
        (LINUX | {"machine": "riscv64"}, (3, 12), "Linux on riscv64"),
    ],
)
def test_where_it_cannot_work_it_says_so_before_any_download(set_up, machine, python, reason):
    with pytest.raises(SystemExit, match=reason):
        set_up(machine, python)
    assert set_up.commands == []


@pytest.mark.parametrize(
    ("machine", "driver", "cpu_build"),
    [
        (LINUX, None, True),
        (LINUX, "libcuda.so.1", False),
        (MAC, None, False),
        ({"system": "Windows", "machine": "AMD64"}, None, False),
    ],
)
def test_only_linux_without_a_card_asks_for_the_cpu_build(set_up, machine, driver, cpu_build):
    commands = set_up(machine, driver=driver)
    assert ("+cpu" in commands, "--editable" in commands) == (cpu_build, True)


def test_without_pytorchs_index_it_names_the_cost_and_goes_on(set_up, capsys):
    commands = set_up(LINUX, fails="+cpu")
    assert commands.index("download.pytorch.org/whl/cpu") < commands.index("--constraint")
    assert "several GB of CUDA" in capsys.readouterr().err


def test_a_torch_that_is_already_there_is_kept(set_up, tmp_path):
    (tmp_path / "lib/python3.13/site-packages/torch-2.13.0+cu126.dist-info").mkdir(parents=True)
    assert "+cpu" not in set_up(LINUX)


def test_every_language_is_scored_without_editdistance_in_any_locale():
    """Python 3.13 has no wheel of the one, and on Windows files are not UTF-8 unless named so."""
    program = (
        "import sys; sys.modules['editdistance'] = None\n"
        "import predictor; from tests.support.texts import SENTENCES\n"
        "for code, text in SENTENCES.items(): print(ascii(predictor.predict(text, code, 'forest')))"
    )

    def scored(**locale):
        return subprocess.check_output(
            [sys.executable, "-c", program], cwd=ROOT, env=os.environ | locale
        )

    ascii_only = scored(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert ascii_only == scored(PYTHONUTF8="1")
    assert len(ascii_only.splitlines()) == 27
