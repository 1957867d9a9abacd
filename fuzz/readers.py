"""Coverage-guided fuzzing of the readers, outside CI. It needs atheris and the test extra.

    python fuzz/readers.py TARGET -max_total_time=180

Any outcome but a result, a WordturnError or a WordturnWarning is a bug. Compiled code runs with
bounds checks here, so a read past a buffer is a crash too.
"""

import gzip
import io
import os
import sys
import tempfile
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import atheris
import openpyxl

SCRATCH = Path(tempfile.mkdtemp(prefix="wordturn-fuzz-"))
os.environ |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(SCRATCH / "numba")}
sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "helpers"))

# Numba cannot compile instrumented bytecode.
COMPILED = ["wordturn.formats.text_kernel", "wordturn.encoders.ngram_kernel"]
with atheris.instrument_imports(include=["wordturn"], exclude=COMPILED):
    import samples

    import wordturn as wt
    from wordturn.datasets import is_ratings, load_dictionary, load_ratings, semeval
    from wordturn.datasets.choices import load_choices
    from wordturn.formats import text
    from wordturn.tabular.word_lists import read_words
    from wordturn.tasks.fill.sheet import Guess, read_sheet


def vectors(data: bytes) -> object:
    (SCRATCH / "input").write_bytes(data)
    try:
        loaded = wt.load(SCRATCH / "input", cache=False)
    except wt.WordturnError as error:
        return str(error)
    assert len(set(loaded.words)) == len(loaded.matrix)
    return loaded.words, loaded.matrix.tobytes()


def both_text_parsers(data: bytes) -> None:
    text.COMPILE_ABOVE = 0
    compiled = vectors(data)
    text.COMPILE_ABOVE = sys.maxsize
    assert vectors(data) == compiled, data


def word_files(data: bytes) -> None:
    """One input, as each of the small text formats."""
    for name in (
        "words",
        "words.csv",
        "bats/set.txt",
        "Testing/Phase2Answers/Phase2Answers-1a.txt",
        "model/tokenizer.json",
    ):
        (SCRATCH / name).write_bytes(data)
    for read in (
        lambda: wt.load_dataset(SCRATCH / "words"),
        lambda: wt.load_dataset(SCRATCH / "bats"),
        lambda: load_dictionary(SCRATCH / "words", skip_bad_lines=True),
        lambda: load_ratings(SCRATCH / "words"),
        lambda: load_choices(SCRATCH / "words", skip_bad_lines=True),
        lambda: is_ratings(SCRATCH / "words"),
        lambda: read_words(SCRATCH / "words.csv"),
        lambda: semeval.read(SCRATCH, "all"),
        lambda: wt.load(f"{SCRATCH}/m.npy::words"),
        lambda: wt.load(SCRATCH / "model", cache=False),
    ):
        with suppress(wt.WordturnError):
            read()


def sheets(data: bytes) -> None:
    """A sheet is refused, or comes back with every byte that it had."""
    name = "sheet.xlsx" if data.startswith(b"PK") else "sheet"
    (SCRATCH / name).write_bytes(data)
    with suppress(wt.WordturnError):
        sheet = read_sheet(SCRATCH / name).without_header(lambda pair, _: pair[0].islower())
        sheet.save(
            [Guess("é,", 0.25, is_sure=False)] * len(sheet.words), SCRATCH / f"filled-{name}"
        )
        is_first_run = not any(entry.suggestion or entry.confidence for entry in sheet.entries)
        if name == "sheet" and is_first_run and data.isascii():
            written = iter((SCRATCH / "filled-sheet").read_bytes())
            assert all(byte in written for byte in data), data


def workbook() -> bytes:
    book = openpyxl.Workbook()
    for row in (["source", "target"], ["a", "b", "=LEN(A2)"], ["c"]):
        book.worksheets[0].append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(data: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("member.txt", data)
    return buffer.getvalue()


def main() -> None:
    weights = samples.bfloat16_safetensors("wte.weight", samples.MATRIX)
    fixtures = {
        "m.npy": samples.npy(),
        "vocab.txt": samples.text(samples.WORDS),
        "model/model.safetensors": weights,
        semeval.PARADIGMS: b"1, a, A, B, c:d",
    }
    for folder in ("bats", "model", "corpus", "Testing/Phase2Answers"):
        (SCRATCH / folder).mkdir(parents=True)
    for name, content in fixtures.items():
        (SCRATCH / name).write_bytes(content)
    wt.save({"a": [1, 2]}, SCRATCH / "v.wt")
    tables = [samples.text(samples.rows(mark)) for mark in " \t,;"]
    tables += [
        b"Title,,\n,word,count,d1,d2\n0,a,90,0.5,1.5\n1,b,80,2.5,3\n2,c,70,1,0.5\n",
        b'"V1" "V2"\n"a" 0.5 1.5\n"b c" 2.5 3\n',
        b'word,vector\na,"[0.5\n 1.5]"\nb,"[2.5, 3]"\n',
        b"0,5;1,5;a\n2,5;3;b\n",
        b"0.5\t1.5\n" * 8,
    ]
    lines = [
        b": s\na b c d\n",
        b"type,w1,w2,w3,w4\nx,aa,bb,cc,dd\n",
        b"a\tb/c\nd\te\n",
        b"a:b\t" * 6,
        b"stem,A,B,answer\na:b,c:d,e:f,2\n",
        b"My list,,\n\nword1,word2,score\nold,new,1.5\ncat,dog,7\n",
        b',word,notes\n0,cat,"two\nlines"\n1,dog,\n',
        b'[{"input": "a", "output": "b"}, ["c", ["d", "e"]]]',
        b'{"columns": ["a", "b"], "data": [["x", "y"], ["z", "w"]]}',
        b'{"a": {"0": "x", "1": "y"}, "b": {"0": "z", "1": "w"}}',
    ]
    targets = {
        "text": (
            both_text_parsers,
            [*tables, b"8 5\n" + tables[0], tables[2].decode().encode("utf-16")],
        ),
        "binary": (
            vectors,
            [samples.binary(), samples.binary(ending=b""), samples.binary(dtype="<f8")],
        ),
        "fasttext": (vectors, [samples.fasttext()]),
        "pickle": (vectors, [samples.gensim_pickle(protocol) for protocol in (0, 2, 4, 5)]),
        "containers": (
            vectors,
            [
                samples.npy(),
                weights,
                (SCRATCH / "v.wt").read_bytes(),
                gzip.compress(tables[0]),
                zipped(tables[0]),
            ],
        ),
        "sheets": (
            sheets,
            [
                b'Title\r\n\r\nNo;Land;Stadt;Notes\r\n1;a;b;"x\ny"\r\n2;c;d\r\n3;e;NA;\r\nTotal;3',
                b"source,target,suggestion,confidence\na,b,,\nc,d,d,0.90\ne,,f,0.10\n",
                b'"source" "target"\n"1" "a b" "c"\n"2" "d" NA # e\n',
                b"| source | target |\n|---|---|\n| a | b |\n| c | |\n",
                b"a\tb\nc\n",
                workbook(),
            ],
        ),
        "words": (
            word_files,
            [*lines, samples.text(samples.WORDS), samples.wordpiece(), zipped(lines[2])],
        ),
    }
    if sys.argv[1:2] not in [[name] for name in targets]:
        sys.exit(f"Name a target: {', '.join(targets)}")
    target, seeds = targets[sys.argv.pop(1)]
    for number, seed in enumerate(seeds):
        (SCRATCH / "corpus" / str(number)).write_bytes(seed)
        with warnings.catch_warnings(action="ignore"):
            target(seed)  # Compile now, or the fuzzer would take that for a hang.
    warnings.simplefilter("error")
    warnings.simplefilter("ignore", wt.WordturnWarning)
    atheris.Setup([*sys.argv, "-timeout=10", str(SCRATCH / "corpus")], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
