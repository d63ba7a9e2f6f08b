from tests.support.needs import program
from webapp.bench import measure


def test_the_table_benchmark_measures_every_process(backbone):
    program("redis-server")
    (record,) = measure.tables("forest", [500])
    assert 0 < record["first_result_s"] < record["upload_s"]
    assert min(record["command_mb"], record["web_mb"], record["worker_mb"]) > 30
