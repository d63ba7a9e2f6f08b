"""With its models at hand, Dwellmap tries to reach nobody and stores no identifier.

Everything runs in a network namespace of its own, so nothing can leave, and under strace, which
sees native code too.
"""

import ipaddress
import os
import re
import subprocess
import sys

import pytest
from huggingface_hub import constants

from tests.support.needs import ROOT, missing, program

CONTROL = """
import socket, subprocess
subprocess.run(["ip", "address", "add", "192.0.2.1/32", "dev", "lo"], check=True)
for address in [("192.0.2.1", 443), ("127.0.0.1", 53), ("127.0.0.1", 8000)]:
    socket.socket(type=socket.SOCK_DGRAM).sendto(b"", address)
"""


@pytest.fixture
def attempts(tmp_path):
    """Runs Python in the namespace, and gives the name servers and outside hosts that it tried."""
    alone = [program("unshare"), "--map-root-user", "--net"]
    if subprocess.run([*alone, program("ip"), "link"], capture_output=True).returncode:
        missing("This user cannot make a network namespace.")
    alone += ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", program("strace")]
    alone += ["-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", "trace"]
    # Built from nothing: ONNX Runtime keeps quiet where CI or its like is set.
    environment = {name: os.environ[name] for name in ("PATH", "DWELLMAP_CACHE_DIR")}
    environment |= {"HOME": tmp_path / "home", "HF_HUB_CACHE": constants.HF_HUB_CACHE}
    environment |= {"PYTHONPATH": ROOT, "ORT_DISABLE_TELEMETRY": "0"}
    environment["HOME"].mkdir()

    def run(*arguments):
        command = [*alone, sys.executable, *arguments]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=600)
        trace = (tmp_path / "trace").read_text()
        found = re.findall(r'sin6?_port=htons\((\d+)\),[^"]*"([^"]+)"', trace)
        assert found
        return {
            f"{host} {port}"
            for port, host in found
            if port == "53" or not ipaddress.ip_address(host).is_loopback
        }

    return run


def test_an_attempt_would_be_seen(attempts):
    assert attempts("-c", CONTROL) == {"192.0.2.1 443", "127.0.0.1 53"}


def test_the_site_the_command_and_python_reach_nobody(attempts, int8_model, tmp_path):
    program("redis-server")
    assert attempts("-m", "tests.support.every_way_in") == set()
    assert [path for path in (tmp_path / "home").rglob("*") if path.is_file()] == []
