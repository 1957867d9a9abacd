"""The mix that the network is fitted on: which vectors are asked about what, and how often."""

from typing import NamedTuple


class Run(NamedTuple):
    """One vocabulary, and what is asked in it."""

    vectors: str
    limit: int | None
    languages: dict
    """The share of each language."""
    with_spelling: int
    """How many sets of examples are asked as `fill` asks them."""
    without_spelling: int
    """How many are asked as `evaluate` and `solve` do."""
    compose: bool = False
    shuffle: bool = False
    """Whether to lose the order of frequency, which not all vectors have."""
    irregular: bool = False
    """Whether to keep to inflections that leave some words unchanged, and often correct them."""
    borrow: bool = False
    """Whether its episodes are those of `BorrowingDrawer`."""
    unanswerable: bool = False
    """Whether to keep to relations of names, and often ask what has no answer."""


ENGLISH = {"en": 1}
ABROAD = {"en": 0.7, "fr": 0.1, "nl": 0.1, "ja": 0.1}
FOREIGN = {"nl": 0.2, "sv": 0.13, "fi": 0.22, "fr": 0.1, "is": 0.12, "pl": 0.08, "ja": 0.15}
MIXED = {"en": 0.2, "fr": 0.15, "nl": 0.15, "ru": 0.1, "ja": 0.4}
RUNS = [
    *[Run("en_core_web_lg", 100_000, ENGLISH, 4200, 750)] * 3,
    Run("en_core_web_lg", 40_000, ENGLISH, 2400, 900, compose=True, shuffle=True),
    Run("en_core_web_lg", 100_000, FOREIGN, 1400, 100),
    Run("GloVe 50d", 50_000, ABROAD, 1000, 1300, compose=True),
    Run("GloVe 50d", None, ENGLISH, 400, 800),
    Run("GloVe 50d", 8_000, ENGLISH, 1200, 200),
    Run("MiniLM-L6", None, ENGLISH, 2400, 1600),
    Run("MiniLM-L6", None, {"en": 0.75, "ja": 0.25}, 2000, 400, compose=True),
    Run("MiniLM-L6", None, FOREIGN, 5000, 50),
    Run("MiniLM-L6", None, FOREIGN, 3600, 100, compose=True),
    Run("bert-base-cased", None, ENGLISH, 700, 1300),
    Run("GPT-2", None, ENGLISH, 600, 1300),
    Run("multilingual BERT", 25_000, MIXED, 800, 250, compose=True),
    Run("ru_core_news_lg", 60_000, {"ru": 1}, 600, 300),
    Run("sv_core_news_lg", None, {"sv": 1}, 1700, 300),
    Run("fi_core_news_lg", None, {"fi": 1}, 1000, 200, compose=True),
    Run("nl_core_news_md", None, {"nl": 1}, 1300, 300),
    Run("fr_core_news_md", None, {"fr": 0.9, "en": 0.1}, 800, 300, compose=True),
    Run("MiniLM-L6", None, ENGLISH, 1100, 50, irregular=True),
    Run("GloVe 50d", 20_000, ENGLISH, 600, 50, irregular=True),
    Run("en_core_web_lg", 100_000, ENGLISH, 1100, 50, irregular=True),
    Run("MiniLM-L6", None, ENGLISH, 1400, 200, borrow=True),
    Run("bert-base-cased", None, ENGLISH, 500, 50, borrow=True),
    Run("en_core_web_lg", 50_000, ENGLISH, 900, 150, borrow=True),
    Run("GloVe 50d", 8_000, ENGLISH, 700, 250, unanswerable=True),
    Run("GloVe 50d", 50_000, ENGLISH, 500, 300, unanswerable=True),
    Run("MiniLM-L6", None, ENGLISH, 500, 250, unanswerable=True),
    Run("bert-base-cased", None, ENGLISH, 150, 700, unanswerable=True),
    Run("MiniLM-L6", None, ENGLISH, 2000, 50, irregular=True),
    Run("GloVe 50d", 30_000, ENGLISH, 1400, 50, irregular=True),
]
"""A run's place in this list is its seed, so a new run goes at the end."""
KINDS = {
    "published": 0.12, "wordnet": 0.33, "definition": 0.14, "derivation": 0.1, "inflection": 0.2,
    "affix": 0.02, "invented": 0.09,
}  # fmt: skip
"""Each kind of relation's share within a language, among the kinds that the language has."""
