import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

import pytest

from predictor.runtime import interruptible
from predictor.runtime.chunks import ahead
from predictor.runtime.threads import begin
from webapp import scheduling
from webapp.scheduling import Priority, at_priority, going_first


def read(items, priority=Priority.BULK):
    with at_priority(priority):
        return list(interruptible(items))


@pytest.fixture
def longest_wait(monkeypatch):
    monkeypatch.setattr(scheduling, "_own_turn_until", {})
    return lambda seconds: monkeypatch.setattr(
        scheduling, "_LONGEST_WAIT_SECONDS", dict.fromkeys(Priority, seconds)
    )


@pytest.mark.parametrize("first", [Priority.URGENT, Priority.NORMAL])
def test_only_lower_priorities_wait(longest_wait, first):
    longest_wait(60)
    with ThreadPoolExecutor(1) as pool:
        with going_first(first):
            reading = pool.submit(read, "abc", Priority(first + 1))
            assert list(interruptible("abc")) == read("abc", first) == ["a", "b", "c"]
            assert not wait([reading], 0.1).done
        assert reading.result() == ["a", "b", "c"]


def test_bulk_work_ends_even_if_urgent_work_never_does(longest_wait):
    longest_wait(0.01)
    with going_first(Priority.URGENT), going_first(Priority.NORMAL):
        assert read(range(2000)) == list(range(2000))


def test_cancelled_work_stops_and_so_does_its_inference():
    with at_priority(Priority.BULK, cancelled := threading.Event()):
        items = interruptible("abc")
        assert (next(items), begin(len, "abc").result()) == ("a", 3)
        cancelled.set()
        with pytest.raises(CancelledError):
            next(items)
        with pytest.raises(CancelledError):
            begin(len, "abc").result()


def test_items_are_made_ahead_and_handed_on_in_order():
    made = []
    items = ahead((made.append(n) or n for n in range(5)), by=2)
    assert made == [0, 1]
    assert (next(items), made) == (0, [0, 1, 2])
    assert list(items) == [1, 2, 3, 4]
