"""A method's name is only a label."""

import oracle
import pytest

import wordturn as wt

VECTORS, QUESTIONS = oracle.random_vectors(0), {"all": oracle.random_questions(0)}


def half_step(ab, ac, bc):
    return -0.5, 0.5, 1


@pytest.mark.parametrize(
    ("methods", "baseline"),
    [
        ("rotation", wt.Method("rotation", half_step)),
        (wt.Method("offset", half_step), "offset"),
        (["damped", wt.Method("damped", half_step)], "offset"),
        (wt.Method("mine", half_step), wt.Method("mine", lambda ab, ac, bc: (0, 0, 1))),
    ],
)
def test_two_methods_cannot_share_a_name(methods, baseline):
    with pytest.raises(wt.ArgumentError, match="Two methods are named"):
        wt.evaluate(VECTORS, QUESTIONS, methods, baseline=baseline)


def test_a_borrowed_name_changes_no_figure():
    def rows(method):
        result = wt.evaluate(VECTORS, QUESTIONS, method, baseline="only-c", raw=True)
        return [row | {"method": None} for row in result.rows]

    assert rows(wt.Method("offset", half_step)) == rows("damped")


def test_a_borrowed_name_changes_no_picture():
    def texts(name):
        figure = wt.plot(VECTORS, "w1", "w2", "w3", methods=wt.Method(name, half_step))
        shown = [*figure.texts, *figure.axes[0].texts]
        return [text.get_text().replace(name, "") for text in shown]

    with pytest.warns(wt.WordturnWarning, match="exact copy"):
        assert texts("midpoint:any=thing") == texts("mine")


def test_one_method_named_twice_runs_once_and_can_be_the_baseline():
    twice = [wt.Method("mine", half_step), wt.Method("mine", half_step), "damped", "damped:0.5"]
    mine, damped = wt.evaluate(VECTORS, QUESTIONS, twice, baseline="mine").rows[:2]
    assert (mine["method"], damped["method"], damped["accuracy_gain"]) == ("mine", "damped", 0)
