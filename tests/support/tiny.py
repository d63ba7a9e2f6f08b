"""Tiny models and made-up corpora, so that training can be tested in seconds."""

import io
import json
import random

import pandas as pd

from predictor.models.backbone import Backbone, CausalBackbone
from tests.support.texts import SENTENCES, sentences


def backbone(folder):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers
    from transformers import XLMRobertaConfig, XLMRobertaForMaskedLM

    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    markers = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    trainer = trainers.BpeTrainer(vocab_size=150, special_tokens=markers, show_progress=False)
    tokenizer.train_from_iterator(sentences(50), trainer)
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = XLMRobertaConfig(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=6,
        num_attention_heads=2,
        intermediate_size=32,
    )
    XLMRobertaForMaskedLM(config).save_pretrained(folder)
    return Backbone(str(folder))


def language_model(folder, positions=64):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(
        vocab_size=320,
        special_tokens=["<|endoftext|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(sentences(50), trainer)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token="<|endoftext|>").save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {"n_embd": 64, "n_layer": 2, "n_head": 2, "n_positions": positions}
    config = GPT2Config(tokenizer.get_vocab_size(), bos_token_id=0, initializer_range=0.05, **sizes)
    GPT2LMHeadModel(config).save_pretrained(folder)
    return CausalBackbone(str(folder))


def translator(folder):
    import sentencepiece
    import torch
    from transformers import MarianConfig, MarianMTModel

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*sentences(50), SENTENCES["da"]]),
        model_writer=model,
        vocab_size=45,
        minloglevel=2,
    )
    for side in ("source", "target"):
        (folder / f"{side}.spm").write_bytes(model.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    vocabulary = {pieces.id_to_piece(n): n for n in range(len(pieces))} | {"<pad>": len(pieces)}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    torch.manual_seed(0)
    config = MarianConfig(
        vocab_size=len(vocabulary),
        d_model=16,
        pad_token_id=len(pieces),
        decoder_start_token_id=len(pieces),
        eos_token_id=2,
        forced_eos_token_id=None,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()},
    )
    MarianMTModel(config).save_pretrained(folder)
    return str(folder)


def corpus(name="Lab", language="en", texts=60, pace=1.0, seed=0):
    """A training table in which TRT is `pace` times 200 ms and 25 ms a letter, with noise."""
    draw = random.Random(seed)
    rows = []
    for number, text in enumerate(sentences(texts, seed)):
        for pos, word in enumerate(text.split()):
            trt = pace * (200 + 25 * len(word)) * draw.lognormvariate(0, 0.1)
            ffd = pace * (150 + 3 * len(word)) * draw.lognormvariate(0, 0.05)
            fixated = min(6 + len(word) + draw.randrange(3), 20)
            counts = {"n_readers": 20, "n_fixated": fixated, "p_fixated": fixated / 20}
            times = {"FFDAvg": ffd, "FFDStd": ffd * draw.uniform(0.2, 0.4), "TRTAvg": trt}
            place = {"corpus": name, "language": language, "text_id": number, "pos": pos}
            split = "test" if number % 4 == 3 else "train"
            rest = {"TRTStd": trt * draw.uniform(0.4, 0.6), "split": split}
            rows.append(place | {"word": word} | counts | times | rest)
    return pd.DataFrame(rows)
