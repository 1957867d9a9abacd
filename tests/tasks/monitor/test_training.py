"""Real training runs, with gensim and with sentence-transformers' own trainer."""

from itertools import combinations, permutations

import numpy as np
import pytest
import tiny_transformers
import torch
from gensim.models import FastText, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

import wordturn as wt

pytestmark = pytest.mark.filterwarnings("ignore:.* narrow cone:wordturn.WordturnWarning")

ROLES = [(f"sir{letter}", f"dame{letter}") for letter in "abcdefgh"]
QUESTIONS = {"roles": [(*one, *other) for one, other in permutations(ROLES, 2)]}
RATED = [(one[0], other[n % 2], n % 5) for n, (one, other) in enumerate(combinations(ROLES, 2))]
CORPUS = [
    [pair[side], f"topic{place}", ("he", "she")[side]]
    for _ in range(30)
    for place, pair in enumerate(ROLES)
    for side in (0, 1)
]


class Checkpoints(CallbackAny2Vec):
    def __init__(self, folder):
        self.folder, self.files = folder, []

    def on_epoch_end(self, model):
        self.files.append(str(self.folder / f"epoch{len(self.files) + 1}.model"))
        model.save(self.files[-1])


@pytest.mark.parametrize(("kind", "more"), [(Word2Vec, {}), (FastText, {"bucket": 200})])
def test_gensim(kind, more, tmp_path):
    def train(*callbacks):
        settings = {"vector_size": 12, "sg": 1, "sample": 0, "workers": 1, "seed": 1, **more}
        return kind(CORPUS, epochs=4, callbacks=callbacks, **settings)

    monitor, saved = wt.Monitor([QUESTIONS, RATED]), Checkpoints(tmp_path)
    model, unwatched = train(monitor.callback(), saved), train()
    np.testing.assert_array_equal(model.wv.vectors, unwatched.wv.vectors)
    np.testing.assert_array_equal(model.syn1neg, unwatched.syn1neg)
    assert model.random.rand() == unwatched.random.rand()

    for epoch, (logged, file) in enumerate(zip(monitor.history, saved.files, strict=True), 1):
        checkpoint = kind.load(file)
        fresh = wt.evaluate(checkpoint, QUESTIONS, "offset").metrics()
        fresh |= wt.similarity(checkpoint, RATED).metrics()
        assert logged == pytest.approx({"step": epoch, **fresh}, abs=1e-6)
        theirs = checkpoint.wv.most_similar
        right = [theirs([b, c], [a], topn=1)[0][0] == d for a, b, c, d in QUESTIONS["roles"]]
        assert logged["questions/offset/accuracy"] == np.mean(right)
    assert len({row["questions/offset/mrr"] for row in monitor.history}) > 2

    model.save(str(file := tmp_path / "last.model"))
    assert b"wordturn" not in file.read_bytes().replace(bytes(tmp_path), b"")
    assert wt.load(file).words == model.wv.index_to_key
    model.train(CORPUS, total_examples=len(CORPUS), epochs=1, callbacks=[monitor.callback()])
    assert monitor.history[-1]["step"] == 5
    assert monitor.plot().axes[0].get_xlabel() == "epoch"


def test_a_vocabulary_that_covers_nothing_is_refused_before_the_first_epoch(tmp_path):
    saved = Checkpoints(tmp_path)
    with pytest.raises(wt.CoverageError):
        Word2Vec(CORPUS, callbacks=[saved, wt.Monitor("google").callback()])
    assert saved.files == []


def test_sentence_transformers_keeps_the_best_checkpoint(tmp_path):
    import sentence_transformers as st
    from datasets import Dataset
    from sentence_transformers.sentence_transformer.losses import CosineSimilarityLoss

    words = tiny_transformers.WORDS
    rated = [(a, b, (3 * n) % 7 / 7) for n, (a, b) in enumerate(combinations(words, 2))]
    questions = {
        "all": [(*x, *y) for x, y in permutations(zip(words[::2], words[1::2], strict=False), 2)]
    }
    # Training toward the opposite of the ratings makes an early checkpoint the best.
    columns = dict(
        zip(
            ["a", "b", "score"],
            zip(*((a, b, 1 - r) for a, b, r in rated), strict=True),
            strict=True,
        )
    )
    folder = str(tiny_transformers.save("bert", tmp_path / "start"))

    def train(name, evaluator, **settings):
        torch.manual_seed(0)
        model = st.SentenceTransformer(folder, device="cpu")
        arguments = st.SentenceTransformerTrainingArguments(
            str(tmp_path / name),
            max_steps=9,
            learning_rate=0.02,
            eval_strategy="steps",
            eval_steps=3,
            save_steps=3,
            use_cpu=True,
            report_to="none",
            disable_tqdm=True,
            **settings,
        )
        data, loss = Dataset.from_dict(columns), CosineSimilarityLoss(model)
        trainer = st.SentenceTransformerTrainer(
            model, arguments, data, loss=loss, evaluator=evaluator
        )
        trainer.train()
        return trainer

    def checkpoint(name, step):
        return st.SentenceTransformer(str(tmp_path / name / f"checkpoint-{step}"), device="cpu")

    def same(one, other):
        return all(map(torch.equal, one.parameters(), other.parameters()))

    monitor = wt.Monitor([rated, questions])
    evaluator = monitor.evaluator()
    best = {"load_best_model_at_end": True, "metric_for_best_model": evaluator.primary_metric}
    trainer = train("watched", evaluator, **best)
    logs = [log for log in trainer.state.log_history if "eval_ratings/spearman" in log]
    assert [row["step"] for row in monitor.history] == [log["step"] for log in logs] == [3, 6, 9]
    for row, log in zip(monitor.history, logs, strict=True):
        model = checkpoint("watched", row["step"])
        fresh = wt.similarity(model, rated).metrics()
        fresh |= wt.evaluate(model, questions, "offset").metrics()
        assert {key: log[f"eval_{key}"] for key in fresh} == {key: row[key] for key in fresh}
        assert row == pytest.approx({"step": row["step"], **fresh}, abs=1e-6)
    assert monitor.best == trainer.state.best_global_step < 9
    assert same(trainer.model, checkpoint("watched", monitor.best))
    assert "ratings/spearman" in (tmp_path / "watched/checkpoint-9/README.md").read_text()

    train("unwatched", [lambda *_: 0.0])
    assert same(checkpoint("watched", 9), checkpoint("unwatched", 9))
    assert not same(checkpoint("watched", 9), checkpoint("watched", 6))
