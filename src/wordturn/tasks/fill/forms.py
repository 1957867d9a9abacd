"""What is to be filled in, as `fill` takes it."""

from typing import Any

from wordturn.tasks.fill.sheet import Sheet, read_sheet


class Form:
    def __init__(self, sheet: Sheet) -> None:
        self.examples, self.words, self.files = sheet.examples, sheet.words, sheet.files
        self.sheet = sheet if sheet.table else None
        self.places = list(range(len(self.words)))
        if sheet.labels is not None:
            self.places = list(sheet.labelled(sheet.labels[: len(self.words)].to_frame()).index)


def read_form(examples: Any, words: Any) -> Form:
    return Form(read_sheet(examples, words))
