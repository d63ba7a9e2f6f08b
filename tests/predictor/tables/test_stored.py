"""Results that earlier releases stored must be found and read."""

import zlib

from predictor.scoring import FIELDS
from predictor.tables.passages import Passage
from predictor.tables.results import Result


def test_a_text_keeps_its_digest():
    assert Passage("en", ["Dogs", "bark."], True).digest == "d8da4c1dba1ac7baf7bec0cc"


def test_a_stored_result_opens():
    stored = (
        b'{"language":"en","words":["Dogs"],"pieces":[0],"problem":"",'
        b'"scores":[[220,90,420,270,0.7,294,190,260,330,560,4,4.77,"dogz"]]}'
    )
    (scores,) = Result.from_bytes(zlib.compress(stored)).scores
    assert dict(zip(FIELDS, scores, strict=False)) == {
        **{"ffd_ms": 220, "ffd_sd_ms": 90, "trt_ms": 420, "trt_sd_ms": 270},
        **{"fix_prob": 0.7, "expected_ms": 294},
        **{"ffd_low_ms": 190, "ffd_high_ms": 260, "trt_low_ms": 330, "trt_high_ms": 560},
        **{"length": 4, "zipf": 4.77, "ipa": "dogz"},
    }
