"""The lines above the tables: what was scored, on which questions, under which rules."""

from collections.abc import Sequence

import numpy as np

from wordturn.dialect import option
from wordturn.methods.base import Kind
from wordturn.protocol import Protocol
from wordturn.report.analogy.listing import pair_words
from wordturn.report.table import described
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.lookup import NO_PAIR, Lookup
from wordturn.scoring.analogy.verdicts import Run
from wordturn.search import NO_ROW
from wordturn.support.wording import counted, quoted, subject

Fact = tuple[str, str]

MEANINGS: dict[Kind, str] = {
    "offset": "repeats the step from a to b: c − a + b",
    "rotation": "turns c as a must turn to reach b",
    "midpoint": "makes that turn midway between the pairs",
    "three-point": "turns b as a must turn to reach c",
    "cosmul": "multiplies nearness to b and c, over that to a",
    "direction": "finds the step from c most like that from a to b",
    "consensus": "reranks by similar pairs in the vocabulary",
    "only-c": "takes c's nearest word, ignoring a and b",
    "ignore-a": "takes b + c, ignoring a",
    "add-opposite": "steps the wrong way: c + a − b",
    "damped": "takes only part of offset's step",
    "average": "adds the mean step of the category's other pairs",
    "linear": "adds the mean step, corrected by a ridge regression",
    "lrcos": "finds a word near c that is like the other answers",
    "procrustes": "turns c by the map that fits the other pairs",
    "transport": "carries the other pairs' steps along the sphere to c",
    "custom": "mixes a, b and c by your own function",
    "learner": "is your own method, fitted to the other pairs",
}


def evaluation_facts(evaluation: Evaluation) -> list[Fact]:
    shape = evaluation.name, len(evaluation.words), evaluation.dimensions
    size = described(*shape, evaluation.respelled, evaluation.skipped_lines)
    return [("Vectors", size), *shared_facts(evaluation)]


def shared_facts(evaluation: Evaluation, whose: str = "") -> list[Fact]:
    count = evaluation.plan.examples
    facts = [("Questions", _coverage(lookup, whose)) for lookup in evaluation.asked]
    if count:
        others = f"{counted(count, 'other pair')} of its category, or all if there are fewer"
        facts.append(
            ("Examples", f"Each pair is asked once, with {others}. Their words may be answers.")
        )
    only_c = all(lookup.per_pair for lookup in evaluation.asked)
    rules = _rules(evaluation.plan.protocol, "c" if only_c else "abc")
    if within := evaluation.plan.vocabulary.within:
        rules += f"; only the {within}'s own words can answer"
    return [*facts, ("Protocol", rules)]


def example_question(lookup: Lookup) -> tuple[int, str]:
    """Which covered question has the earliest, and so commonest, words; and how it reads."""
    rows = lookup.rows
    repeats_a_word = (rows[:, :2, None] == rows[:, None, 2:]).any(axis=(1, 2))
    chosen = int(np.lexsort([rows.max(axis=1), repeats_a_word])[0])
    pairs = pair_words(lookup)
    first, asked = lookup.covered_questions[chosen]
    c, d = map(quoted, pairs[asked][:2])
    question = f"Going by the category's other pairs, {c} (c) is to what?"
    if first != NO_PAIR:
        a, b = map(quoted, pairs[first][:2])
        question = f"{a} (a) is to {b} (b) as {c} (c) is to what?"
    return chosen, f"{question} The right word (d) is {d}"


def example(runs: Sequence[Run], words: Sequence[str]) -> str:
    """A question, and what each method answers."""
    lookup = min((run.lookup for run in runs), key=lambda one: one.per_pair)
    runs = [run for run in runs if run.lookup.per_pair == lookup.per_pair]
    chosen, question = example_question(lookup)
    given: dict[str, list[str]] = {}
    for run in runs:
        row = run.scores.prediction[chosen]
        word = "nothing" if row == NO_ROW else quoted(words[row])
        given.setdefault(word, []).append(run.method.name)
    *rarer, (word, most) = sorted(given.items(), key=lambda item: len(item[1]))
    answers = [f"{subject(names, 'says', 'say')} {other}" for other, names in rarer]
    if len(most) > 2:
        answers.append(f"every {'other' if rarer else 'method'} says {word}")
    else:
        answers.append(f"{subject(most, 'says', 'say')} {word}")
    return f"{question}; {'; '.join(answers)}."


def _coverage(lookup: Lookup, whose: str) -> str:
    dataset = lookup.dataset
    covered = int(lookup.covered.sum())
    total = len(lookup.questions)
    parts = [f"{covered:,} of {total:,} covered{whose} ({covered / total:.1%})"]
    if covered < total:
        parts[0] += ", since the rest have a missing word"
    if composed := int((lookup.covered & ~lookup.all_of(~lookup.composed)).sum()):
        parts.append(f"{composed:,} with composed words")
    if (possible := int(lookup.all_of(lookup.composable).sum())) > covered and not whose:
        parts.append(f"{option('compose')} would cover {possible:,}")
    if dataset.sampled_from:
        parts.append(f"from a sample of {len(dataset):,} of {dataset.sampled_from:,} questions")
    if dataset.skipped_lines:
        parts.append(f"{counted(dataset.skipped_lines, 'bad line')} skipped")
    credit = f". By {dataset.credit}" if dataset.credit else ""
    name = f"{dataset.name}, one question for each pair" if lookup.per_pair else dataset.name
    return f"{name}: {'; '.join(parts)}{credit}"


def _rules(protocol: Protocol, inputs: str) -> str:
    def barring(bar: str) -> str:
        letters = [letter for letter in inputs if letter in bar]
        return f"{', '.join(letters)} cannot answer" if letters else "any input may answer"

    rules = [barring(protocol.bar)]
    if protocol.bar_top1 is not None:
        rules = [f"for top-1, {barring(protocol.bar_top1)}", f"otherwise {rules[0]}"]
    if protocol.skip_variants and any(letter in protocol.bar for letter in inputs):
        rules[-1] += ", in upper or lower case"
    if protocol.limit is not None:
        rules.append(f"at most {protocol.limit:,} rows")
    rules.append(f"uncovered questions are {'wrong' if protocol.unknown_wrong else 'skipped'}")
    return f"{protocol.name}: {'; '.join(rules)}"
