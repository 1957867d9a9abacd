import pytest

import wordturn as wt
from wordturn.report.analogy.conclusion import conclusion
from wordturn.scoring.analogy.plan import make_plan
from wordturn.scoring.settings import resolve_options

PLAIN = {"questions": 100, "covered": 100, "unanswerable": 0, "input_win_rate": 0.1}
PLAIN |= {"errors_variant": 0, "errors_neighbour": 0, "errors_other_answer": 0, "errors_other": 9}


def said(top, p, gain=-0.1, **offset):
    """The conclusion when offset scores 50% and rotation scores `top`."""
    common = {"accuracy_gain_p": p, "mean_gain_low": gain}
    rows = [
        PLAIN | common | {"method": "offset", "accuracy_at_1": 0.5, "accuracy_gain": 0} | offset,
        PLAIN | common | {"method": "rotation", "accuracy_at_1": top, "accuracy_gain": top - 0.5},
    ]
    return conclusion(rows, make_plan([], ["offset", "rotation"], resolve_options({})))


@pytest.mark.parametrize(
    ("figures", "expected"),
    [
        (
            (0.6, 0.01),
            "rotation is right most often, on 60.0% of the 100 questions. rotation beats",
        ),
        (
            (0.6, 0.2),
            "rotation differs from offset by no more than chance.",
        ),
        ((0.4, 0.01), "offset is right most often, on 50.0% of the 100 questions. rotation trails"),
        ((0.4, 0.01, 0.02), "Yet rotation lands nearer"),
        ((0.5, 1.0), "offset and rotation are right most often"),
        ((0.6, None), "too few word pairs"),
    ],
)
def test_the_words_follow_from_the_figures(figures, expected):
    assert expected in said(*figures)


def test_caveats_come_only_when_they_hold():
    assert said(0.4, 0.01).endswith("trails offset by more than chance.")
    caveats = said(0.4, 0.01, covered=80, errors_neighbour=27, input_win_rate=0.9)
    assert "50.0% of the 80 covered questions" in caveats
    assert "In 75% of its errors, offset gives a plain neighbour of c." in caveats
    assert "would be offset's answer 90.0% of the time" in caveats


def test_the_control_that_ignores_the_example_is_explained(glove_file):
    results = wt.evaluate(glove_file, methods=["paper", "only-c"], sample=300)
    text = " ".join(str(results).split())
    assert f"ignoring a and b, gets {results.accuracy(method='only-c'):.1%}." in text
