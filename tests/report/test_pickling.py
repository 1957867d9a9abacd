"""Every result is plain data, so it can return from a process pool."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

import wordturn as wt

FILES = Path(__file__).parents[1] / "release" / "files"
FIRST, SECOND, QUESTIONS = (FILES / name for name in ("first.vec", "second.vec", "questions.txt"))
MINE = wt.Method("mine", lambda ab, ac, bc: (-ac, ac, 1))
TASKS = {
    "evaluate": lambda: wt.evaluate(FIRST, QUESTIONS, ["offset", MINE, "average"], raw=True),
    "own baseline": lambda: wt.evaluate(FIRST, QUESTIONS, ["offset", MINE], baseline="mine"),
    "questions": lambda: wt.evaluate(FIRST, QUESTIONS, MINE).questions,
    "compare": lambda: wt.compare([FIRST, SECOND], QUESTIONS, ["offset", MINE]),
    "semeval": lambda: wt.semeval(FIRST, MINE),
    "reproduce": lambda: wt.reproduce(FIRST),
    "expand": lambda: wt.expand(FIRST, QUESTIONS, MINE),
    "holdout": lambda: wt.holdout(FIRST, QUESTIONS),
    "align": lambda: wt.align(SECOND, FIRST, FILES / "dictionary.txt"),
    "info": lambda: wt.info(FIRST),
}


@pytest.mark.parametrize("task", TASKS)
def test_a_copy_says_the_same(task, monkeypatch):
    monkeypatch.setenv("WORDTURN_DATA", str(FILES))
    result = TASKS[task]()
    copy = pickle.loads(pickle.dumps(result))  # Before anything is derived, so the copy must.
    assert (copy.to_json(), str(copy)) == (result.to_json(), str(result))
    if isinstance(result, wt.Results):
        assert copy.to_html() == result.to_html()
    if isinstance(result, wt.Expansion):
        assert copy.vectors.words == result.vectors.words


def test_results_return_from_a_process_pool():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        returned = pool.submit(wt.evaluate, FIRST, QUESTIONS).result()
    assert returned.rows == wt.evaluate(FIRST, QUESTIONS).rows
