"""One small set of vectors, written in every format by code that is not wordturn's."""

import io
import json
import pickle
import struct
import warnings

import numpy as np

import wordturn as wt

WORDS = ["man", "woman", "king", "queen", "café", "東京", "2010", '"']
MATRIX = np.random.default_rng(0).normal(size=(8, 5)).round(4).astype(np.float32)


def rows(separator=" ", words=WORDS, layout="{:.4f}"):
    return [
        separator.join([word, *map(layout.format, row)])
        for word, row in zip(words, MATRIX, strict=True)
    ]


def text(lines, ending="\n", encoding="utf-8"):
    return "".join(line + ending for line in lines).encode(encoding)


def binary(words=WORDS, ending=b"\n", dtype="<f4", count=8, matrix=MATRIX):
    spelled = [word if isinstance(word, bytes) else word.encode() for word in words]
    records = [
        word + b" " + row.astype(dtype).tobytes() + ending
        for word, row in zip(spelled, matrix, strict=True)
    ]
    return b"%d %d\n" % (count, matrix.shape[1]) + b"".join(records)


def npy(matrix=MATRIX):
    buffer = io.BytesIO()
    np.save(buffer, matrix)
    return buffer.getvalue()


def fasttext(buckets=3, quantised=False):
    arguments = struct.pack("<12id", 5, 5, 5, 1, 5, 1, 2, 2, buckets, 2, 3, 100, 1e-4)
    entries = b"".join(word.encode() + b"\0" + struct.pack("<qb", 1, 0) for word in WORDS)
    return b"".join(
        [
            struct.pack("<2i", 793712314, 12),
            arguments,
            struct.pack("<3i2q", 8, 8, 0, 100, -1),
            entries,
            struct.pack("<?2q", quantised, 8 + buckets, 5),
            np.vstack([MATRIX, MATRIX[:buckets]]).tobytes(),
        ]
    )


def gensim_pickle(protocol=4):
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(5)
    keyed.add_vectors(WORDS, MATRIX)
    return pickle.dumps(keyed, protocol)


def bfloat16_safetensors(name, matrix):
    payload = (matrix.view(np.uint32) >> 16).astype("<u2").tobytes()
    index = json.dumps(
        {name: {"dtype": "BF16", "shape": matrix.shape, "data_offsets": [0, len(payload)]}}
    )
    return struct.pack("<Q", len(index)) + index.encode() + payload


def wordpiece(words=WORDS):
    from tokenizers import Tokenizer, models, pre_tokenizers

    tokenizer = Tokenizer(models.WordPiece({word: row for row, word in enumerate(words)}))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer.to_str().encode()


def load(path, **options):
    """The vectors, and the warnings as one string."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        vectors = wt.load(path, **options)
    assert all(warning.category is wt.WordturnWarning for warning in caught), caught[0]
    return vectors, " ".join(str(warning.message) for warning in caught)


def assert_same(vectors, words=WORDS, matrix=MATRIX):
    assert vectors.words == list(words)
    np.testing.assert_array_equal(vectors.matrix, matrix)


def spelled_out(dataset):
    """Each category's questions as tuples of words."""
    found = {}
    for category, sides in zip(dataset.category_of, dataset.questions, strict=True):
        pairs = [dataset.pairs[side] for side in sides]
        words = tuple(word for pair in pairs for word in (pair.source, *pair.targets))
        found.setdefault(dataset.categories[category], []).append(words)
    return found


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
