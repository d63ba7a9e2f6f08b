from concurrent.futures import ThreadPoolExecutor, wait

from predictor import threads
from predictor.threads import ahead, giving_way, in_bulk, urgent


def read_in_bulk(items):
    with in_bulk():
        return list(giving_way(items))


def test_only_bulk_work_waits_for_what_is_urgent(monkeypatch):
    monkeypatch.setattr(threads, "_LONGEST_WAIT_SECONDS", 60)
    monkeypatch.setattr(threads, "_own_turn_until", 0)
    with ThreadPoolExecutor(1) as pool:
        with urgent():
            reading = pool.submit(read_in_bulk, "abc")
            assert list(giving_way("abc")) == ["a", "b", "c"]
            assert not wait([reading], 0.1).done
        assert reading.result() == ["a", "b", "c"]


def test_bulk_work_ends_even_if_urgent_work_never_does(monkeypatch):
    monkeypatch.setattr(threads, "_LONGEST_WAIT_SECONDS", 0.01)
    with urgent():
        assert read_in_bulk(range(2000)) == list(range(2000))


def test_items_are_made_ahead_and_handed_on_in_order():
    made = []
    items = ahead((made.append(n) or n for n in range(5)), by=2)
    assert made == [0, 1]
    assert (next(items), made) == (0, [0, 1, 2])
    assert list(items) == [1, 2, 3, 4]
