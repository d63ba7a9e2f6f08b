"""A seeded fuzz run of our own parsers: whatever comes in, they answer or refuse in plain words."""

import io
import os
import random
from functools import partial

from predictor import InputError, Options, load
from predictor.tables.columns.understanding import understand
from predictor.tables.corpus import Corpus
from predictor.tables.files.reading import open_table
from predictor.tables.insights import Insights, as_table
from predictor.tables.output import Output
from predictor.tables.table_scoring import score_corpus, score_passages
from predictor.tables.writing import FORMATS
from predictor.text.prepare import prepare_text
from tests.support.texts import SENTENCES, scores

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 600))
TABLES = [
    'item,condition,text\n1,a,"Ja, gut | gemacht."\n1,b,Ja | schön.\n2,a,The dog | ran.\n',
    "Title\n\ntext_id;word_id;word;TRT\n1;1;Dogs;210,5\n1;2;bark.;NA\n2;1;We;0\n2;2;ran;300\n",
    "subject\titem\tregion\ttext\tlanguage\n1\t1\t1\tEl niño\tes\n1\t1\t2\t我们读书\tzh\n",
    "r1,r2,rt\nThe cat,sat.,1 234\nWe saw,it.,=1+1\nA b,c d.,12\n",
    "sentence_id,word_id,word\n1,2,b\n1,1,a\nx,1e9,c\n",
    "item,cond,text,target,pos,gaze\n1,a,We saw ___.,it,3,0.2\n,b,We saw them.,them,3,0.3\n",
    "nr,high,low,roi\n1,A | big dog ran.,A | big gnu ran.,2\n2,We fed | it.,We fed | yaks.,2\n",
    "1,a,x,The_dog ran_off.\n1,b,x,The_cat ran_off.\n2,filler,,It rained.\n",
    "pp,trial,IA_ID,IA_LABEL,rt,skip\na,1,1,A,9,1\na,1,2,b-c,300,0\nb,1,2,b-,1,0\nb,1,3,c,200,0\n",
    "item,cond,word,region,critical\n1,a,Dogs,x,0\n1,a,bark.,y,1\n1,b,A cat,x,0\n1,b,purr.,y,1\n",
    "# exp 1 a\nDogs bark.\n? Do they? Y\n\n# exp 1 b\nCats purr.\n",
]
SIGNS = [*'",;|\t\n\r\0 .-—\xad\u200b\u202e\u2029\u0301\ufeff😀中١²İ', "\r\n", '""', "1e99", "word"]


def mutated(draw, source, pieces):
    for _ in range(draw.randint(1, 5)):
        start = draw.randrange(len(source) + 1)
        end = start + draw.choice([0, 0, 1, 5])
        other = draw.randrange(len(source) + 1)
        new = draw.choice([draw.choice(pieces), source[other : other + 12], source[:0]])
        source = source[:start] + new * draw.choice([1, 1, 1, 40]) + source[end:]
    return source


def test_tables(tmp_path):
    model = load("forest")
    draw, score, scored = random.Random(0), partial(score_passages, model), 0
    for _ in range(ROUNDS):
        contents = mutated(draw, draw.choice(TABLES), SIGNS).encode(
            draw.choice(["utf-8", "utf-16"])
        )
        if draw.random() < 0.2:
            contents = mutated(draw, contents, [draw.randbytes(1), b"PK\x03\x04"])
        path = tmp_path / draw.choice(["t.csv", "t.csv", "t.txt"])
        path.write_bytes(contents)
        try:
            with open_table(path) as table:
                corpus = Corpus(table, understand(table), Options(draw.choice(["", "en"])))
                output, insights = Output(corpus, model.fields, "model"), Insights(corpus)
                rows = list(output.rows(insights.watch(score_corpus(score, corpus))))
                given = [cells for _, cells in table.rows()]
        except InputError:
            continue
        for records in insights.tables().values():
            FORMATS["parquet"].write(*as_table(records), io.BytesIO())
        with (tmp_path / "out").open("wb") as out:
            draw.choice(list(FORMATS.values())).write(output.columns, rows, out)
        typed = [n for n in range(len(table.header)) if n not in corpus.reading.filled_down]
        kept = {tuple(row[n] for n in typed) for row in rows}
        assert all(tuple(cells[n] for n in typed) in kept for cells in given), contents
        scored += 1
    assert scored > ROUNDS / 4


def test_texts():
    draw, model, scored = random.Random(0), load("forest"), 0
    for _ in range(ROUNDS):
        code, sentence = draw.choice(list(SENTENCES.items()))
        text = mutated(draw, sentence, [*SIGNS, chr(draw.randrange(0x11000)), *SENTENCES.values()])
        try:
            prepared = prepare_text(text, draw.choice([code, None]))
        except InputError:
            continue
        edges = [edge for span in prepared.spans for edge in span]
        assert edges == sorted(edges), ascii(text)
        found = scores(model, prepared.sentences)
        assert len(found) == len(prepared.spans), ascii(text)
        assert (found > 0).all(), ascii(text)
        scored += 1
    assert scored > ROUNDS / 2
