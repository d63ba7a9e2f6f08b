from concurrent.futures import ThreadPoolExecutor, wait

from webapp.jobs import right_of_way
from webapp.jobs.right_of_way import giving_way, urgent


def test_reading_waits_for_an_urgent_step(monkeypatch):
    monkeypatch.setattr(right_of_way, "_LONGEST_WAIT_SECONDS", 60)
    with ThreadPoolExecutor(1) as pool:
        with urgent():
            reading = pool.submit(list, giving_way(iter("abc")))
            assert not wait([reading], 0.1).done
        assert reading.result() == ["a", "b", "c"]


def test_reading_ends_even_if_urgent_steps_never_do(monkeypatch):
    monkeypatch.setattr(right_of_way, "_LONGEST_WAIT_SECONDS", 0.01)
    with urgent():
        assert list(giving_way(iter(range(2000)))) == list(range(2000))
