"""The rules that turn the same vectors and method into different scores."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from wordturn.casing import KEYS, Case
from wordturn.errors import ArgumentError
from wordturn.limits import check_count
from wordturn.support.wording import suggestion


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """A set of evaluation rules. The defaults are the `standard` protocol.

    Parameters
    ----------
    case : {"fold", "exact", "upper", "ascii-upper"}
        How a question's word finds its row.
    lowercase : bool
        Put the questions in lower case first.
    bar : str
        The inputs that cannot be answers: some of the letters a, b and c, or ``"none"``.
    bar_top1 : str, optional
        Other inputs to bar for the first answer alone.
    limit : int, optional
        Use only this many rows, for questions and candidates alike.
    accept_variants : bool
        Any case variant of d is right.
    skip_variants : bool, optional
        Also bar the words that differ from a barred input only in case. By default they are
        barred if `case` is ``"fold"``.
    positive_only : bool
        An answer needs a score above 0.
    unknown_wrong : bool
        A question with an unknown word counts as wrong instead of being skipped.
    like_gensim : bool
        Copy two habits of gensim. It looks among only five words for one that is no variant, and
        takes the cosines of rated pairs in float32.

    Examples
    --------
    >>> Protocol.named("gensim", unknown_wrong=True).limit
    300000
    """

    case: Case = "fold"
    lowercase: bool = False
    bar: str = "abc"
    bar_top1: str | None = None
    limit: int | None = None
    accept_variants: bool = False
    skip_variants: bool | None = None
    positive_only: bool = False
    unknown_wrong: bool = False
    like_gensim: bool = False

    def __post_init__(self) -> None:
        if self.case not in KEYS:
            raise ArgumentError(f"case must be one of {', '.join(KEYS)}; got {self.case!r}.")
        check_count("limit", self.limit)
        if self.skip_variants is None:
            object.__setattr__(self, "skip_variants", self.case == "fold")
        object.__setattr__(self, "bar", _letters(self.bar))
        if self.bar_top1 is not None:
            letters = _letters(self.bar_top1)
            object.__setattr__(self, "bar_top1", None if letters == self.bar else letters)

    @classmethod
    def named(cls, name: str, **changes: Any) -> "Protocol":
        """A well-known protocol, with any of its rules changed."""
        if name not in PROTOCOLS:
            raise ArgumentError(
                f"There is no protocol {name!r}.{suggestion(str(name), list(PROTOCOLS))} "
                f"The protocols are {', '.join(PROTOCOLS)}."
            )
        rules = [rule.name for rule in fields(cls)]
        for rule in changes.keys() - rules:
            raise ArgumentError(
                f"There is no rule {rule!r}.{suggestion(rule, rules)} "
                f"The rules are {', '.join(rules)}."
            )
        return with_rules(PROTOCOLS[name], changes)

    @property
    def name(self) -> str:
        """The well-known protocol that has these rules, the limit aside, or `custom`."""
        same = (
            name for name, known in PROTOCOLS.items() if replace(known, limit=self.limit) == self
        )
        return next(same, "custom")

    def __str__(self) -> str:
        """The name and every rule in force, as a signature shows them."""
        rules = [(rule.name.replace("_", "-"), getattr(self, rule.name)) for rule in fields(self)]
        shown = [name if value is True else f"{name}={value}" for name, value in rules if value]
        return f"{self.name}({','.join(shown)})"


def with_rules(protocol: Protocol, changes: Mapping[str, Any]) -> Protocol:
    """The protocol with some rules changed. Barring by `fold` ends where lookup by `fold` does."""
    if protocol.case == "fold" and changes.get("case", "fold") != "fold":
        changes = {"skip_variants": False, **changes}
    return replace(protocol, **changes)


def as_asked(protocol: Protocol, word: str) -> str:
    """The spelling under which a dataset's word is looked up."""
    return word.lower() if protocol.lowercase else word


def barred_positions(bar: str) -> list[int]:
    """The places in (a, b, c) that a `bar` rule names."""
    return [position for position, letter in enumerate("abc") if letter in bar]


def _letters(bar: str) -> str:
    if bar in ("", "none"):
        return "none"
    if not isinstance(bar, str) or not set(bar) <= set("abc"):
        raise ArgumentError(f"bar takes some of the letters abc, or none; got {bar!r}.")
    return "".join(sorted(set(bar)))


PROTOCOLS = {
    "standard": Protocol(),
    "pitis2016": Protocol(bar="none", bar_top1="bc", skip_variants=False),
    "unrestricted": Protocol(bar="none"),
    "gensim": Protocol(
        case="upper", limit=300_000, accept_variants=True, skip_variants=True, like_gensim=True
    ),
    "word2vec": Protocol(case="ascii-upper", accept_variants=True, positive_only=True),
    "glove": Protocol(case="exact", lowercase=True),
}
