"""Which of `consensus`'s two networks answers: one is for a single example pair."""

import numpy as np

from wordturn.methods.consensus import SHORTLIST, learned
from wordturn.methods.consensus.reranking import reranked
from wordturn.methods.examples import query, stacked
from wordturn.methods.names import get_method
from wordturn.search import NO_ROW, Found, Machine, Queries, Sets, nearest_rows, rank_among
from wordturn.support.arrays import Ints
from wordturn.vectors import Vectors


def by_consensus(
    vectors: Vectors,
    questions: learned.Questions,
    barred: Sets,
    k: int,
    machine: Machine,
    answers: Sets | None = None,
    among: Ints | None = None,
) -> Found:
    """Each question's `k` best rows or more, among all or these. Barred ones may be listed."""
    if any(len(pairs) > 1 for pairs in questions.examples):
        rows = np.arange(len(vectors)) if among is None else among
        return learned.answer(vectors, questions, barred, k, machine, answers, rows)
    method, depth = get_method("consensus"), max(k, min(SHORTLIST, len(vectors)))
    taught = [questions.examples[one] for one in questions.sets]
    undefined = Queries.toward(np.full((1, vectors.dimensions), np.nan))
    queries = [
        query(vectors, method, pairs, c) if len(pairs) else undefined
        for pairs, c in zip(taught, questions.words, strict=True)
    ]
    if answers is None and among is None:
        found = nearest_rows(vectors, stacked(queries), depth, machine)
    else:
        sought = answers or Sets.empty(len(taught))
        found = rank_among(vectors, among, stacked(queries), sought, barred, depth, machine)
    pairs = [own[0] if len(own) else [NO_ROW, NO_ROW] for own in taught]
    inputs = np.column_stack([pairs, questions.words])
    return reranked(vectors, method, inputs, found, barred, machine, answers)
