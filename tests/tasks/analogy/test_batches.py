import oracle
import pytest

import wordturn as wt
from wordturn.scoring.analogy import batches, evaluation

METHODS = ["offset", "average", "cosmul", "rotation"]


def run(**options):
    datasets = [
        {name: oracle.random_questions(seed + n) for n, name in enumerate("xy")} for seed in (0, 5)
    ]
    datasets[0]["x"].insert(3, ("w1", "w2", "unknown", "w3"))
    return wt.evaluate(oracle.random_vectors(0), datasets, METHODS, raw=True, **options)


@pytest.mark.parametrize("entries", [200, 1500])
@pytest.mark.parametrize("protocol", ["standard", "gensim"])
def test_batches_change_nothing(entries, protocol, monkeypatch):
    whole, scans = run(protocol=protocol), []
    scan = batches.rank_among
    monkeypatch.setattr(batches, "rank_among", lambda *given: scans.append(1) or scan(*given))
    monkeypatch.setattr(batches, "ENTRIES_PER_SCAN", entries)
    split = run(protocol=protocol)
    assert len(scans) > 3
    assert split.questions.rows == whole.questions.rows
    assert split.rows == whole.rows


def test_very_many_questions_keep_their_ranks_and_first_answers(monkeypatch):
    whole = run()
    monkeypatch.setattr(evaluation, "MOST_TOP_LISTS", 10)
    cut = run()
    assert cut.rows == whole.rows
    with pytest.warns(wt.WordturnWarning, match="only the first word"):
        tops = [row["top"] for row in cut.questions.rows]
    assert tops == [row["top"] and row["top"][:1] for row in whole.questions.rows]
