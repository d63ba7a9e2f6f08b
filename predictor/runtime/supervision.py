"""The hook by which a program that embeds the library can pause, stop and place its work."""

import contextlib
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Supervisor(Protocol):
    def checkpoint(self) -> None:
        """A chance to wait, or to raise and so stop the work. It comes often, with no lock held."""

    def executor(self) -> Executor:
        """The threads that inference runs in."""


supervisor: ContextVar[Supervisor | None] = ContextVar("supervisor", default=None)


@contextlib.contextmanager
def supervised_by(chosen: Supervisor) -> Iterator[None]:
    token = supervisor.set(chosen)
    try:
        yield
    finally:
        supervisor.reset(token)


def checkpoint() -> None:
    if current := supervisor.get():
        current.checkpoint()


def interruptible(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, with a checkpoint before each. Without a supervisor it costs nothing."""

    def checked(current: Supervisor) -> Iterator[Item]:
        for item in items:
            current.checkpoint()
            yield item

    return checked(current) if (current := supervisor.get()) else iter(items)
