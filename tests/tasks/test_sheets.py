"""Reading a sheet to fill in, and giving it back whole."""

import codecs
import csv
import io
import json
import os
import pickle
import random
import shlex
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from samples import write

import wordturn as wt
from wordturn.tasks.fill.sheet import Guess, read_sheet

CAPITALS = {
    "france": "paris",
    "japan": "tokyo",
    "peru": "lima",
    "italy": "rome",
    "egypt": "cairo",
    "spain": "madrid",
    "kenya": "nairobi",
    "austria": "vienna",
}
EXAMPLES = [("france", "paris"), ("japan", "tokyo"), ("peru", "lima")]
ROWS = "france,paris\njapan,tokyo\nperu,lima\nkenya,\n"


def bears_out(pair, _):
    return CAPITALS.get(pair[0].lower()) == pair[1].lower()


def guesses(sheet, **special):
    """A sure answer for each country, a doubtful one for Angola, and none for other words."""
    known = {word: Guess(answer, 0.9, True) for word, answer in CAPITALS.items()}
    known |= {"angola": Guess("cobalt", 0.12, False)}
    known |= {word: Guess(answer, 0.9, True) for word, answer in special.items()}
    return [known.get(word.lower(), Guess(None, None, False)) for word in sheet.words]


def opened(path):
    return read_sheet(path).without_header(bears_out)


@pytest.fixture
def fill(tmp_path):
    def run(content, name="t.csv", hints="", **special):
        sheet = pickle.loads(pickle.dumps(opened(f"{write(tmp_path / name, content)}{hints}")))
        sheet.save(guesses(sheet, **special), tmp_path / f"filled-{name}")
        return (tmp_path / f"filled-{name}").read_bytes()

    return run


BEFORE_AND_AFTER = {
    "roles": (
        "source,target\nfrance,paris\nkenya,\nangola,\nxqz,",
        "source,target,suggestion,confidence\nfrance,paris,,\nkenya,nairobi,nairobi,0.90\n"
        "angola,,cobalt,0.12\nxqz,,,",
    ),
    "a header of one's own, under a title": (
        "Capitals, 2024\n\nCountry;Capital\nfrance;paris\njapan;tokyo\nkenya;\u3000\nTotal;3\n",
        "Capitals, 2024\n\nCountry;Capital;suggestion;confidence\nfrance;paris;;\njapan;tokyo;;\n"
        "kenya;nairobi;nairobi;0.90\nTotal;3;;\n",
    ),
    "details above a blank line": (
        "Author,Jane\n\nCountry,Capital\nfrance,paris\njapan,tokyo\nkenya,\n",
        "Author,Jane\n\nCountry,Capital,suggestion,confidence\nfrance,paris,,\njapan,tokyo,,\n"
        "kenya,nairobi,nairobi,0.90\n",
    ),
    "no header, and a short row": (
        "# capitals\nfrance\tparis\n\negypt\njapan\ttokyo\n",
        "# capitals\nfrance\tparis\t\t\n\negypt\tcairo\tcairo\t0.90\njapan\ttokyo\t\t\n",
    ),
    "a blank in the first row": (
        "Kenya,\nFrance,Paris\nJapan,Tokyo\n",
        "Kenya,nairobi,nairobi,0.90\nFrance,Paris,,\nJapan,Tokyo,,\n",
    ),
    "Excel": (
        '\ufeffid;target;source;area\r\n1;paris;france;0,5\r\n2;;egypt;"1,0"\r\n;;;\r\n',
        "\ufeffid;target;source;area;suggestion;confidence\r\n1;paris;france;0,5;;\r\n"
        '2;cairo;egypt;"1,0";cairo;0,90\r\n;;;\r\n',
    ),
    "spaces": (
        "france paris # sure\negypt\nangola\n",
        "france paris NA NA # sure\negypt cairo cairo 0.90\nangola NA cobalt 0.12\n",
    ),
    "R's write.csv": (
        '"","source","target","note"\n"1","france","paris","a"\n"2","egypt",NA,"a \\"b,\\""\n'
        '"3","angola",NA,NA\n',
        '"","source","target","note",suggestion,confidence\n"1","france","paris","a",,\n'
        '"2","egypt",cairo,"a \\"b,\\"",cairo,0.90\n"3","angola",NA,NA,cobalt,0.12\n',
    ),
    "R's write.table": (
        '"source" "target"\n"1" "france" "paris"\n"2" "egypt" NA\n',
        '"source" "target" suggestion confidence\n"1" "france" "paris" NA NA\n'
        '"2" "egypt" cairo cairo 0.90\n',
    ),
    "Markdown": (
        "| source | target |\n|---|---|\n| france | paris |\n| egypt | |\n",
        "| source | target | suggestion | confidence |\n|---|---|---|---|\n"
        "| france | paris |  |  |\n| egypt | cairo | cairo | 0.90 |\n",
    ),
    "notes with no heading on every row": (
        "source,target\nfrance,paris,ok\nkenya,,new\n",
        "source,target,,suggestion,confidence\nfrance,paris,ok,,\nkenya,nairobi,new,nairobi,0.90\n",
    ),
    "two files joined, with totals and a footer": (
        "source,target\nfrance,paris\nsource,target\nkenya,\u200b\nTotal,2\nFrom an atlas\n",
        "source,target,suggestion,confidence\nfrance,paris,,\nsource,target,,\n"
        "kenya,nairobi,nairobi,0.90\nTotal,2,,\nFrom an atlas,,,\n",
    ),
    "a category beside the words": (
        "Group,Land,Stadt\nA,france,paris\nB,japan,tokyo\nB,kenya,\n",
        "Group,Land,Stadt,suggestion,confidence\nA,france,paris,,\nB,japan,tokyo,,\n"
        "B,kenya,nairobi,nairobi,0.90\n",
    ),
    "a space after a closing mark": (
        'note,source,target\n"a,b" ,france,paris\n"c,\nd" ,kenya,\n',
        'note,source,target,suggestion,confidence\n"a,b" ,france,paris,,\n'
        '"c,\nd" ,kenya,nairobi,nairobi,0.90\n',
    ),
    "answers on the left, and empty remarks": (
        "Hauptstadt;Land;Bemerkung\nparis;france;\ntokyo;japan;\n;kenya;\n",
        "Hauptstadt;Land;Bemerkung;suggestion;confidence\nparis;france;;;\ntokyo;japan;;;\n"
        "nairobi;kenya;;nairobi;0.90\n",
    ),
}


@pytest.mark.parametrize("way", BEFORE_AND_AFTER)
def test_a_sheet_gains_its_answers_and_a_second_run_changes_nothing(fill, way):
    before, after = BEFORE_AND_AFTER[way]
    assert fill(before, "t.txt").decode() == after
    assert fill(after, "t.txt").decode() == after


NOTES = [
    "",
    "ok",
    "a, b; c",
    'say "no"',
    "two\nlines",
    "see\r\nspain\r\nkenya,\r\n",
    " x ",
    "a\tb|c",
]
ENCODINGS = {
    "utf-8": "東京",
    "utf-8-sig": "é",
    "utf-16": "東京",
    "utf-16-be": "é",
    "utf-32": "é",
    "cp1252": "café £5",
    "cp1251": "Париж",
    "shift_jis": "東京",
}


def random_sheet(rng):
    """A sheet's encoding, its text, and the text that it should have once it is filled in."""
    separator, ending = rng.choice(",;\t|"), rng.choice(["\n", "\r\n", "\r"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    encoding = rng.choice(list(ENCODINGS))

    def cell(text):
        if not text and quoting == csv.QUOTE_MINIMAL:
            return ""
        csv.writer(buffer := io.StringIO(), delimiter=separator, quoting=quoting).writerow([text])
        return buffer.getvalue().removesuffix("\r\n")

    names = rng.choice([("source", "target"), ("Country", "Capital")])
    layout = rng.choice([("s", "t", "n"), ("n", "s", "t"), ("id", "s", "n", "t", "n")])
    top = rng.choice([[], ["Capitals"], [cell("Capitals, 2024; draft"), ""], [f"sep={separator}"]])
    heading = {"s": names[0], "t": names[1], "n": "Notes", "id": "No"}
    header = [cell(heading[role]) for role in layout]
    before = [*top, separator.join(header)]
    after = [*top, separator.join([*header, "suggestion", "confidence"])]
    blanks = rng.sample(list(CAPITALS), 3)
    for number, (country, capital) in enumerate(CAPITALS.items(), 1):
        given = {"s": country, "t": "" if country in blanks else capital, "id": str(number)}
        row = [cell(given.get(role, rng.choice([*NOTES, ENCODINGS[encoding]]))) for role in layout]
        while not row[-1] and rng.random() < 0.5:
            row.pop()
        before.append(separator.join(row))
        row += [""] * (len(layout) - len(row))
        if country in blanks:
            row[layout.index("t")] = capital
        after.append(separator.join(row + ([capital, "0.90"] if country in blanks else ["", ""])))
    last = rng.choice([ending, "", ending * 2])
    return encoding, ending.join(before) + last, ending.join(after) + last


@pytest.mark.parametrize("seed", range(int(os.environ.get("WORDTURN_TEST_SEEDS", 1))))
def test_a_random_sheet_keeps_every_byte_beside_what_was_added(fill, seed):
    rng = random.Random(seed)
    for _ in range(150):
        encoding, before, after = random_sheet(rng)
        assert fill(before.encode(encoding), "t.txt") == after.encode(encoding), before


def test_the_reference_sheets(data, tmp_path):
    folder = data.parent / "sheets"
    for case in json.loads((folder / "manifest.json").read_text("utf-8")):
        try:
            sheet = opened(folder / case["file"])
        except wt.FileError as error:
            assert case["want"] == "fill or ask"
            sheet = opened(shlex.split(str(error).rpartition(": ")[2])[0])
        sheet.save(guesses(sheet), tmp_path / case["file"])
        found, truth = (
            list(csv.reader(io.StringIO(text, newline=""), delimiter=case["separator"]))
            for text in (
                (tmp_path / case["file"]).read_bytes().decode(case["encoding"]),
                case["truth"],
            )
        )
        assert [row[: len(right)] for row, right in zip(found, truth, strict=True)] == truth
        assert sheet.words == ["kenya"]


@pytest.mark.parametrize("header", ["", "source,target,suggestion,confidence\n"])
def test_only_what_a_person_changed_or_confirmed_becomes_an_example(tmp_path, fill, header):
    reviewed = header + (
        "france,paris,,\n"
        "japan,tokyo,osaka,0.61\n"  # Corrected.
        "peru,lima,lima,\n"  # Confirmed.
        "italy,rome,milan,0.20\n"  # Typed into a blank.
        "kenya,mombasa,mombasa,0.7\n"  # Left alone.
        "egypt,,giza,0.30\n"
        "spain,,seville,\n"  # Rejected.
        "angola,cobalt,cobalt,55%\n"
    )
    sheet = opened(write(tmp_path / "r.csv", reviewed))
    assert sheet.examples == [*EXAMPLES, ("italy", "rome")]
    assert sheet.words == ["kenya", "egypt", "spain", "angola"]
    assert fill(reviewed).decode() == header + (
        "france,paris,,\njapan,tokyo,,\nperu,lima,,\nitaly,rome,,\nkenya,nairobi,nairobi,0.90\n"
        "egypt,cairo,cairo,0.90\nspain,madrid,madrid,0.90\nangola,,cobalt,0.12\n"
    )


def test_a_persons_own_columns_of_those_names_are_not_overwritten(fill):
    own = "source,target,suggestion,confidence\nfrance,paris,keep,high\nkenya,,ask Jo,low\n"
    filled = fill(own)
    assert filled.endswith(b"keep,high,,\nkenya,nairobi,ask Jo,low,nairobi,0.90\n")
    assert fill(filled) == filled


@pytest.mark.parametrize(
    ("top", "hints", "first"),
    [
        ("Country,Capital\n", "", ("france", "paris")),
        ("Italy,Rome\n", "", ("Italy", "Rome")),
        ("Country,Capital\n", "::header=0", ("Country", "Capital")),
        ("Italy,Rome\n", "::header=1", ("france", "paris")),
    ],
)
def test_the_first_row_is_a_header_unless_it_is_borne_out(tmp_path, top, hints, first):
    sheet = opened(f"{write(tmp_path / 't.csv', top + ROWS)}{hints}")
    assert (sheet.examples[0], sheet.words) == (first, ["kenya"])
    assert bool(sheet.notes) == (not hints and first[0] == "france")


def test_the_only_example_is_no_header(tmp_path):
    assert opened(write(tmp_path / "t.csv", "walk,walked\ngo,\n")).examples == [("walk", "walked")]


def test_phrases_without_answers_are_not_split_at_their_spaces(tmp_path):
    phrases = [f"new word {n}" for n in range(150)]
    assert opened(write(tmp_path / "t", "\n".join([*phrases, "walk;walked"]))).words == phrases


def test_several_readings_are_listed_with_a_command_that_works(tmp_path):
    path = write(
        tmp_path / "my sheet.csv",
        "No;Region;Country;Capital;Notes\n1;Europe;france;paris;\n2;Asia;japan;tokyo;big\n"
        "3;Africa;kenya;;\n",
    )
    with pytest.raises(wt.FileError, match=r"3 'Country', 4 'Capital'") as refusal:
        read_sheet(path)
    sheet = opened(shlex.split(str(refusal.value).rpartition(": ")[2])[0])
    assert (sheet.examples, sheet.words) == (EXAMPLES[:2], ["kenya"])
    assert read_sheet(f"{path}::columns=country,capital").examples == EXAMPLES[:2]


@pytest.mark.parametrize(
    ("word", "cell"),
    [("=1+1", "'=1+1"), ("007", "'007"), ("3-4", "'3-4"), ('a,"b', '"a,""b"'), ("NA", '"NA"')],
)
def test_an_answer_stays_text_and_is_read_back_as_it_was(fill, tmp_path, word, cell):
    filled = fill(ROWS, kenya=word)
    assert filled.decode().endswith(f"kenya,{cell},{cell},0.90\n")
    confirmed = write(tmp_path / "c.csv", filled.replace(b"0.90", b"") + b"egypt,,,\n")
    assert opened(confirmed).examples[-1] == ("kenya", word)


def test_an_answer_that_the_encoding_cannot_hold_is_only_suggested(fill):
    sheet = "source,target,note\nfrance,paris,café\nkenya,,\nspain,,\n".encode("cp1252")
    with pytest.warns(wt.WordturnWarning, match="1 answer cannot be written in Windows-1252"):
        filled = fill(sheet, kenya="Łódź", spain="León")
    assert filled.decode("cp1252").endswith(
        "kenya,,,\\u0141ód\\u017a,0.90\nspain,León,,León,0.90\n"
    )


def test_excel_gets_a_byte_order_mark_once_its_sheet_is_no_longer_ascii(fill):
    assert fill(ROWS.replace("\n", "\r\n"), kenya="München").startswith(codecs.BOM_UTF8)
    assert fill(ROWS.replace("\n", "\r\n")).startswith(b"france")
    assert fill(ROWS, kenya="München").startswith(b"france")


def test_words_in_another_code_page(fill, tmp_path):
    sheet = "\n".join(["source,target", "Франция,Париж", "Кения,", ""]).encode("cp1251")
    with pytest.warns(wt.WordturnWarning, match="line 2: .* not UTF-8.*::encoding="):
        assert "::encoding=" in opened(write(tmp_path / "t.csv", sheet)).encoding_advice
    filled = fill(sheet, hints="::encoding=cp1251", кения="Найроби")
    assert filled.decode("cp1251").endswith("Кения,Найроби,Найроби,0.90\n")


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        (ROWS, "t.csv", "also an input"),
        (ROWS, "out.xlsx", "End its name in .csv"),
        ("source,target\negypt,\n", "out.csv", "has no example"),
        ("egypt\nkenya\n", "out.csv", "has no example"),
        ("source,target\negypt,cairo\n", "out.csv", "nothing to fill in"),
        ("Land,Stadt,Teil\negypt,cairo,a\nperu,lima,b\n", "out.csv", "nothing to fill in"),
        ("france paris\nsouth korea seoul\negypt\n", "out.csv", "line 2: spaces part 3 words"),
        ("word,type,use\na,x,p\nb,y,\nc,,q\n", "out.csv", "several columns"),
        (ROWS + 'peru,lima,"see\nspain\n', "out.csv", "line 5: .* not closed"),
        ("source,target,confidence\na,b,\nc,d,0.9\ne,,\n", "out.csv", "cannot be told from"),
    ],
)
def test_what_cannot_be_filled_is_refused(tmp_path, text, output, message):
    def run():
        sheet = opened(write(tmp_path / "t.csv", text))
        sheet.save(guesses(sheet), tmp_path / output)

    with pytest.raises(wt.WordturnError, match=message):
        run()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.csv", text)]


def test_a_comment_that_could_be_a_row_is_named(tmp_path):
    path = write(tmp_path / "t.csv", 'source,target\n"# 2 fan",y\n# 1 fan,x\nz,\n')
    with pytest.warns(wt.WordturnWarning, match="line 3: taken for a comment"):
        assert read_sheet(path).examples == [("# 2 fan", "y")]


def workbook():
    book = openpyxl.Workbook()
    book.active.title = "About"
    book.active["A1"] = "Made in March"
    sheet = book.create_sheet("Capitals")
    sheet.append(["World capitals"])
    sheet.merge_cells("A1:C1")
    sheet.append(["Country", "Capital", "Letters"])
    for line, pair in enumerate([*EXAMPLES, ("kenya", None), ("angola", None)], 3):
        sheet.append([*pair, f"=LEN(A{line})"])
    sheet["B2"].font = sheet["C2"].font = Font(bold=True)
    sheet.column_dimensions["A"].width = 30
    return book


def fill_workbook(book, folder, output="out.xlsx", **special):
    book.save(folder / "in.xlsx")
    sheet = opened(f"{folder / 'in.xlsx'}::sheet=Capitals")
    sheet.save(guesses(sheet, **special), folder / output)
    return folder / output


def test_a_workbook_keeps_its_formulas_formats_and_other_sheets(tmp_path):
    book = openpyxl.load_workbook(fill_workbook(workbook(), tmp_path, kenya="=1+1"))
    sheet = book["Capitals"]
    assert list(sheet.values)[1:] == [
        ("Country", "Capital", "Letters", "suggestion", "confidence"),
        *((*pair, f"=LEN(A{line})", None, None) for line, pair in enumerate(EXAMPLES, 3)),
        ("kenya", "=1+1", "=LEN(A6)", "=1+1", 0.9),
        ("angola", None, "=LEN(A7)", "cobalt", 0.12),
    ]
    assert (sheet["B6"].data_type, sheet["C6"].data_type) == ("s", "f")
    assert (sheet["B2"].font.bold, sheet["E2"].font.bold) == (True, True)
    assert (sheet.column_dimensions["A"].width, str(sheet.merged_cells)) == (30, "A1:C1")
    assert book["About"]["A1"].value == "Made in March"

    sheet["B7"] = "luanda"
    book.save(tmp_path / "reviewed.xlsx")
    again = opened(f"{tmp_path / 'reviewed.xlsx'}::sheet=capitals")
    assert (again.examples, again.words) == ([*EXAMPLES, ("angola", "luanda")], ["kenya"])


def test_a_workbook_with_a_chart_is_refused_but_can_be_written_as_csv(tmp_path):
    book, chart = workbook(), BarChart()
    book["Capitals"].delete_cols(3)
    chart.add_data(Reference(book["Capitals"], 1, 3, 1, 5))
    book["About"].add_chart(chart)
    with pytest.raises(wt.FileError, match=r"holds a chart, which would be lost.* \.csv"):
        fill_workbook(book, tmp_path)
    assert not (tmp_path / "out.xlsx").exists()
    assert "kenya,nairobi,nairobi,0.9" in fill_workbook(book, tmp_path, "out.csv").read_text()


def test_a_workbook_with_sparklines_is_refused(tmp_path):
    workbook().save(plain := io.BytesIO())
    extension = b'<extLst><ext uri="{05C60535-1F16-4fd2-B633-F4F36F0B64E0}"/></extLst></worksheet>'
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(tmp_path / "in.xlsx", "w") as new:
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b"</worksheet>", extension))
    sheet = opened(f"{tmp_path / 'in.xlsx'}::sheet=Capitals")
    with pytest.raises(wt.FileError, match="Sparkline"):
        sheet.save(guesses(sheet), tmp_path / "out.xlsx")


def test_a_word_whose_formula_has_no_saved_value_is_refused(tmp_path):
    book = workbook()
    book["Capitals"]["A6"] = '=LOWER("KENYA")'
    with pytest.raises(wt.FileError, match="row 6, column 1: a formula has no saved value"):
        fill_workbook(book, tmp_path)


def test_a_workbooks_cover_is_passed_over_and_the_sheet_that_was_read_is_named(tmp_path):
    workbook().save(path := tmp_path / "in.xlsx")
    assert "The sheet 'Capitals' was read" in read_sheet(path).notes[0]
    with pytest.raises(wt.FileError, match=r"no example.*'About'.*'Capitals'.*::sheet="):
        read_sheet(f"{path}::sheet=About")


@pytest.mark.parametrize("dtype", [object, "string", "category", pd.SparseDtype(object)])
def test_a_data_frame_can_be_reviewed_and_filled_again(dtype):
    index = pd.MultiIndex.from_product([["x"], pd.Categorical([*"abcde"])], names=["set", "id"])
    rows = [*EXAMPLES, ("kenya", None), ("angola", " ")]
    frame = pd.DataFrame(rows, index, ["Country", "Capital"]).astype(dtype).assign(size=1.5)
    sheet, unchanged = read_sheet(frame), frame.copy()
    assert sheet.labelled(pd.DataFrame({"word": sheet.words})).index.equals(index[3:])
    filled = sheet.filled_frame(guesses(sheet))
    assert frame.equals(unchanged)
    assert filled.index.equals(index)
    assert filled.iloc[3].tolist() == ["kenya", "nairobi", 1.5, "nairobi", 0.9]
    assert filled.iloc[4].tolist() == ["angola", " ", 1.5, "cobalt", 0.12]

    filled.loc[("x", "e"), "Capital"] = "luanda"
    again = read_sheet(filled)
    assert (again.examples, again.words) == ([*EXAMPLES, ("angola", "luanda")], ["kenya"])
    assert list(again.filled_frame(guesses(again))) == list(filled)


def test_a_data_frame_with_several_readings_is_refused():
    frame = pd.DataFrame([("a1", *EXAMPLES[0]), ("a2", "kenya", None)], columns=[*"xyz"])
    with pytest.raises(wt.ArgumentError, match="Rename the two"):
        read_sheet(frame)
    assert read_sheet(frame.rename(columns={"y": "source", "z": "target"})).words == ["kenya"]
