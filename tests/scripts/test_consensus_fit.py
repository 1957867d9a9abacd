"""The script that fits the reranker."""

import numpy as np
import pytest
from plain_consensus import planted

from scripts.consensus import describing, episodes, forms, meanings, runs, sources, training
from scripts.consensus.meanings import Link
from wordturn.methods.consensus.features import Features
from wordturn.methods.consensus.network import RerankerNetwork, fitted_network


def made_up(count, features, decisive):
    """Shortlists of 8, whose right word is highest in one feature. No feature is standardised."""
    random = np.random.default_rng(features)
    words = 0.1 * random.standard_normal((count, 8, features), np.float32)
    questions = 3 + random.random((count, features), np.float32)
    right = words[..., decisive] == words[..., decisive].max(axis=1, keepdims=True)
    return describing.Drawn(words, questions, np.ones(right.shape, np.float32), right)


def test_one_seeded_network_learns_to_answer_with_spelling_and_without():
    spelled, plain = made_up(1500, 5, decisive=4), made_up(1500, 3, decisive=0)
    first, again, other = (training.train(spelled, plain, seed, epochs=10) for seed in (0, 0, 1))
    assert all(map(np.array_equal, first, again))
    assert not any(map(np.array_equal, first, other))
    network = RerankerNetwork([first, other])
    for drawn in (spelled, plain):
        best = network.probabilities(Features(*drawn[:3])).argmax(axis=1)
        assert drawn.right[np.arange(1500), best].mean() > 0.85


@pytest.fixture
def draw_planted(monkeypatch):
    """Draws episodes of the planted relation, with some of its pairs banned."""
    monkeypatch.setattr(sources, "load_vectors", lambda name: planted(0))
    relation = sources.Relation("en", "wordnet", "", {f"s{n}": [f"t{n}"] for n in range(12)}, 12)

    def draw(banned=()):
        monkeypatch.setattr(sources, "banned_pairs", lambda: set(map(frozenset, banned)))
        run = runs.Run("planted", None, {"en": 1}, with_spelling=15, without_spelling=15)
        return episodes.draw(run, [relation], seed=0)

    return draw


def test_the_episodes_have_the_features_that_the_shipped_weights_expect(draw_planted):
    spelled, plain = draw_planted()
    network = fitted_network()
    assert spelled.words.shape[2] == len(network.branches[0].from_word)
    assert spelled.questions.shape[1] == len(network.branches[0].from_question)
    for drawn in (spelled, plain):
        best = network.probabilities(Features(*drawn[:3])).argmax(axis=1)
        assert drawn.right[np.arange(len(best)), best].mean() > 0.5


def test_no_episode_shows_or_asks_a_banned_pair(draw_planted, monkeypatch):
    seen = set()

    def spying(vectors, own, random):
        seen.update(pair for one in own for pair in one.examples)
        seen.update((x, answers[0]) for one in own for x, answers in one.asked if answers)
        return describing.describe_without_spelling(vectors, own, random)

    monkeypatch.setattr(episodes, "describe_without_spelling", spying)
    draw_planted(banned=[("t3", "s3")])
    assert ("s4", "t4") in seen
    assert ("s3", "t3") not in seen


def test_a_link_through_a_rare_sense_is_right_but_never_the_usual_answer():
    links = [Link("dog", "frump", False), Link("dog", "animal"), Link("hare", "run", False)]
    assert sources.without_test_pairs(links, set()) == {"dog": ["animal", "frump"]}


def test_wordnet_gives_inherited_links_and_the_words_of_its_definitions(tmp_path):
    nouns = [
        "00000001 05 n 01 animal 0 000 | a living thing",
        "00000002 05 n 01 dog 0 001 @ 00000001 n 0000 | a pet",
        '00000003 05 n 02 poodle 0 toy 0 001 @ 00000002 n 0000 | a curly dog; "a poodle"',
        "00000004 06 n 01 toy 0 000 | a plaything",
    ]
    senses = ["animal% 1 9", "dog% 2 9", "poodle% 3 0", "toy% 3 0", "toy% 4 5"]
    folder = tmp_path / "wordnet"
    folder.mkdir()
    for part in ("noun", "verb", "adj", "adv"):
        (folder / f"data.{part}").write_text("\n".join(nouns) if part == "noun" else "")
    lines = ["{}1:05:00:: 0000000{} 1 {}".format(*sense.split()) for sense in senses]
    (folder / "index.sense").write_text("\n".join(lines))

    wordnet = meanings.WordNet(tmp_path)
    lexicon = meanings.Lexicon(wordnet, "en", frequency={})
    joined = wordnet.pointed()["hypernym", "05"]
    clear = {x[:2] for one in joined for x in lexicon.links("hypernym", *one) if x.is_clear}
    assert clear == {("dog", "animal"), ("poodle", "dog"), ("poodle", "animal")}
    assert wordnet.defined(skipped=set(), smallest_class=2) == {
        ("00000001n", "05"): [(("00000003", "n"), ("00000002", "n"), True)]
    }


def test_endings_that_differ_only_in_accents_are_one_relation():
    words = ["talo", "talossa", "kylä", "kylässä"]
    ((*_, links),) = forms.affixes("fi", words)
    assert [link[:2] for link in links] == [("talo", "talossa"), ("kylä", "kylässä")]


@pytest.mark.filterwarnings("ignore::wordturn.WordturnWarning")
def test_no_pair_of_a_test_set_is_learned_from(data):
    pairs = [
        ("Greece", "Athens"),  # Google has it the other way round.
        ("big", "bigger"),
        ("car", "cars"),
        ("agentur", "agenturen"),
        ("亮度", "亮"),
        ("deve", "develeri"),
        ("wallet", "wallets"),
    ]
    links = [Link(*pair) for pair in pairs]
    assert sources.without_test_pairs(links, sources.banned_pairs()) == {"wallet": ["wallets"]}
