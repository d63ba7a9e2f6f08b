"""Checks that ./run can install every pin without a compiler, wherever it agrees to try.

Each pin needs a wheel for each target, or must be pure Python. As ./run installs the pins and
nothing else, they must also hold whatever they require on each target.
"""

import io
import runpy
import sys
import tarfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import httpx
from packaging import tags
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

RUN = runpy.run_path(str(Path(__file__).parent.parent / "run"))
NEVER_IMPORTED = {"editdistance"}
"""Required by a pin, and left out where it has no wheel. A test shows that we do without."""
COMPILED = (".c", ".cc", ".cpp", ".pyx", ".rs", ".f", ".f90")


class Target(NamedTuple):
    name: str
    markers: dict[str, str]
    tags: set[tags.Tag]

    def needs(self, requirement: Requirement) -> bool:
        return not requirement.marker or requirement.marker.evaluate(self.markers)


def targets() -> Iterator[Target]:
    systems = [
        ("win32", "Windows", "AMD64", ["win_amd64"]),
        ("darwin", "Darwin", "arm64", list(tags.mac_platforms(RUN["OLDEST_MACOS"], "arm64"))),
    ]
    glibcs = ["1", "2010", "2014", *(f"_2_{n}" for n in range(RUN["OLDEST_GLIBC"][1] + 1))]
    for machine in RUN["LINUX_MACHINES"]:
        systems.append(("linux", "Linux", machine, [f"manylinux{g}_{machine}" for g in glibcs]))
    for sys_platform, system, machine, platforms in systems:
        for python in RUN["PYTHONS"]:
            version, abi = "{}.{}".format(*python), "cp{}{}".format(*python)
            markers = {
                "os_name": "nt" if system == "Windows" else "posix",
                "sys_platform": sys_platform,
                "platform_system": system,
                "platform_machine": machine,
                "python_version": version,
                "python_full_version": f"{version}.9",
                "extra": "",
            }
            usable = {*tags.cpython_tags(python, [abi], platforms)}
            usable |= {*tags.compatible_tags(python, abi, platforms)}
            yield Target(f"Python {version} on {system} {machine}", markers, usable)


def missing_wheels(pin: Requirement, wanted: list[Target], index: httpx.Client) -> Iterator[str]:
    version, page = version_of(pin), index.get(f"{pin.name}/").raise_for_status()
    files = page.json()["files"]
    wheels = [f for f in files if f"-{version}-" in f["filename"] and f["filename"][-4:] == ".whl"]
    if not wheels:
        (source,) = (f for f in files if f["filename"].endswith(f"-{version}.tar.gz"))
        contents = index.get(page.url.join(source["url"])).raise_for_status().content
        with tarfile.open(fileobj=io.BytesIO(contents)) as archive:
            if any(name.lower().endswith(COMPILED) for name in archive.getnames()):
                yield f"{pin} has no wheel, and needs a compiler."
        return
    for target in wanted:
        if not any(
            parse_wheel_filename(wheel["filename"])[3] & target.tags
            and target.markers["python_full_version"]
            in SpecifierSet(wheel.get("requires-python") or "")
            for wheel in wheels
        ):
            yield f"{pin} has no wheel for {target.name}."


def missing_pins(pins: list[Requirement], target: Target) -> Iterator[str]:
    """Going by the metadata of what is installed here. torch is installed with all it needs."""
    versions = {canonicalize_name(pin.name): version_of(pin) for pin in pins if target.needs(pin)}
    installed = {canonicalize_name(found.name): found for found in metadata.distributions()}
    for name in ({"dwellmap"} | versions.keys() & installed.keys()) - {"torch"}:
        for wanted in filter(target.needs, map(Requirement, installed[name].requires or [])):
            pinned = versions.get(canonicalize_name(wanted.name))
            if wanted.name not in NEVER_IMPORTED and not (pinned and pinned in wanted.specifier):
                yield f"{name} requires {wanted}, which is not pinned so for {target.name}."


def version_of(pin: Requirement) -> Version:
    (exact,) = pin.specifier
    return Version(exact.version)


def main() -> None:
    lines = RUN["PINS"].read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    everywhere = list(targets())
    problems = [problem for target in everywhere for problem in missing_pins(pins, target)]
    with httpx.Client(
        base_url="https://pypi.org/simple/",
        headers={"Accept": "application/vnd.pypi.simple.v1+json"},
        follow_redirects=True,
        timeout=180,
    ) as index:
        for pin in pins:
            problems += missing_wheels(pin, [it for it in everywhere if it.needs(pin)], index)
    if problems:
        sys.exit("\n".join(problems))
    print(f"All {len(pins)} pins install without a compiler on {len(everywhere)} targets.")


if __name__ == "__main__":
    main()
