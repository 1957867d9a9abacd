"""Writing the user's table again with some cells filled in."""

from collections.abc import Mapping

from wordturn.support.files import PathLike
from wordturn.tasks.fill.sheet import Guess, Sheet


def write(sheet: Sheet, answers: Mapping[int, str], path: PathLike) -> None:
    sheet.save([Guess(answers.get(n), 1.0, True) for n in range(len(sheet.words))], path)
