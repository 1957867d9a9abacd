"""A warning travels with its result, whichever the task and the medium."""

import csv
import json
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import wordturn as wt
from wordturn.errors import keeps_warnings, muted, warn

pytestmark = pytest.mark.filterwarnings("ignore::wordturn.WordturnWarning")

FILES = Path(__file__).parents[1] / "release" / "files"
SECOND, QUESTIONS = FILES / "second.vec", FILES / "questions.txt"
WARNING = "1 duplicate row left out"
TASKS = {
    "evaluate": lambda v: wt.evaluate(v, QUESTIONS),
    "compare": lambda v: wt.compare([SECOND, v], QUESTIONS),
    "similarity": lambda v: wt.similarity(v, FILES / "ratings.txt"),
    "solve": lambda v: wt.solve(v, *v.words[:3]),
    "nearest": lambda v: wt.nearest(v, v.words[0]),
    "pairs": lambda v: wt.pairs(v, *v.words[:2]),
    "choose": lambda v: wt.choose(v, FILES / "choices.jsonl"),
    "fill": lambda v: wt.fill(v, FILES / "blanks.csv"),
    "regularity": lambda v: wt.regularity(v, QUESTIONS),
    "expand": lambda v: wt.expand(v, QUESTIONS),
    "holdout": lambda v: wt.holdout(v, QUESTIONS),
    "align": lambda v: wt.align(SECOND, v, FILES / "dictionary.txt"),
    "info": wt.info,
    "transform": lambda v: wt.info(wt.transform(v, "centre")),
    "pickled vectors": lambda v: wt.info(pickle.loads(pickle.dumps(v))),
}


@pytest.fixture
def repeated(tmp_path):
    """A file whose first row comes twice."""
    _, *lines = (FILES / "first.vec").read_text("utf-8").splitlines()
    (tmp_path / "repeated.txt").write_text("\n".join([*lines, lines[0]]), "utf-8")
    return tmp_path / "repeated.txt"


def parts_of(result):
    """The result, and those of its public attributes that are results too."""
    yield result
    for name in ("questions", "errors", "summary", "changes"):
        if isinstance(part := getattr(result, name, None), wt.Report):
            yield part


@pytest.mark.parametrize("task", TASKS)
def test_every_task_keeps_what_an_earlier_load_said(task, repeated):
    result = pickle.loads(pickle.dumps(TASKS[task](wt.load(repeated))))
    for part in parts_of(result):
        assert sum(WARNING in one for one in json.loads(part.to_json())["warnings"]) == 1


def test_a_result_has_the_warnings_of_its_call_and_no_others(repeated):
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        result = wt.evaluate(repeated, "google", "offset")
    assert result.warnings == [str(one.message) for one in given]
    assert len(given) > 1
    assert wt.info(SECOND).warnings == []


def test_a_dataset_keeps_its_warnings(tmp_path):
    (tmp_path / "q.txt").write_text(f"{QUESTIONS.read_text('utf-8')}one word short\n", "utf-8")
    dataset = wt.load_dataset(tmp_path / "q.txt", skip_bad_lines=True)
    assert any("q.txt" in one for one in wt.evaluate(SECOND, [dataset], "offset").warnings)


def test_a_monitor_keeps_its_warnings(repeated, tmp_path):
    monitor = wt.Monitor(QUESTIONS)
    for model in (repeated, SECOND):
        monitor(model)
    monitor.save(tmp_path / "steps.json")
    assert WARNING in str(json.loads((tmp_path / "steps.json").read_text("utf-8"))["warnings"])


def test_every_medium_shows_them(repeated, tmp_path):
    result = wt.evaluate(repeated, QUESTIONS, "offset")
    for suffix in ("json", "jsonl", "csv", "md", "tex", "txt", "html"):
        result.save(tmp_path / f"saved.{suffix}")
        lines = (tmp_path / f"saved.{suffix}").read_text("utf-8").splitlines()
        assert WARNING in " ".join(line for line in lines if not line.startswith("%")), suffix
    with (tmp_path / "saved.csv").open(newline="", encoding="utf-8") as file:
        first, *others = (row["warnings"] for row in csv.DictReader(file))
    assert (json.loads(first), set(others)) == (result.warnings, {""})
    assert result.to_pandas().attrs["warnings"] == result.warnings
    vectors = wt.load(repeated)
    pairs = [vectors.words[:2], vectors.words[2:4]]
    figures = [
        result.plot(),
        wt.plot(vectors, *vectors.words[:3], methods="offset", circle=True),
        wt.Relation(vectors, pairs).plot(),
    ]
    texts = [repr(result), result._repr_html_(), wt.explore(vectors).to_html()]
    for text in [*texts, *(figure.get_suptitle() for figure in figures)]:
        assert WARNING in " ".join(text.split())


def test_the_command_gives_a_warning_once_in_each_place(repeated):
    command = [sys.executable, "-m", "wordturn", "info", repeated]
    apart = subprocess.run(command, capture_output=True, text=True, check=True)
    together = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
    for text in (apart.stdout, apart.stderr, together):
        assert " ".join(text.split()).count(WARNING) == 1


def test_what_is_kept_names_no_home_folder_and_no_trial():
    @keeps_warnings
    def task():
        warn(f"{Path.home() / 'words.txt'} is odd.")
        with muted():
            warn("A trial failed.")
        return wt.Report("", [])

    assert task().warnings == [f"{Path('~/words.txt')} is odd."]
