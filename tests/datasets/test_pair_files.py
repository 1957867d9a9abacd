"""Lists of pairs, folders, samples, dictionaries and similarity sets."""

import json
import pickle
import shlex
import shutil
import tracemalloc
from collections import Counter
from contextlib import nullcontext
from itertools import permutations

import pandas as pd
import pytest
from samples import spelled_out, write

import wordturn as wt
from wordturn.datasets import catalogue, is_ratings, load_dictionary, load_ratings
from wordturn.datasets.similarity import without_unknown_tags
from wordturn.questions import fingerprint, words_of

PAIRS = [("man", "woman"), ("new york", "usa"), ("café", "cafés"), ("7", "seven")]
ASKED = [(*first, *second) for first, second in permutations(PAIRS, 2)]
FRAME = pd.DataFrame(PAIRS, columns=["source", "target"])
TABLES = {
    "tabs": FRAME.to_csv(sep="\t", header=False, index=False),
    "spaces": FRAME.to_csv(sep=" ", header=False, index=False),
    "a header": FRAME.to_csv(index=False),
    "a counter": FRAME.to_csv(header=False),
    "pandas' own names": pd.DataFrame(PAIRS).to_csv(),
    "pandas' own names and no index": pd.DataFrame(PAIRS).to_csv(index=False),
    "unknown names over an index": FRAME.set_axis(["mot", "Wort"], axis=1).to_csv(),
    "reversed, with notes": FRAME.assign(pos="N", notes="ok").iloc[:, ::-1].to_csv(index=False),
    "a title and a header": "My list,\n,\n" + FRAME.to_csv(index=False),
    "details and a header": "Made by me\nDate,3,March\n\n" + FRAME.to_csv(index=False),
    "a blank line between two files": "\n".join(
        x.to_csv(index=False) for x in (FRAME[:2], FRAME[2:])
    ),
    "two files joined": FRAME[:2].to_csv(index=False) + FRAME[2:].to_csv(index=False),
}
JSON = {
    "records": json.dumps([{"output": b, "input": a} for a, b in PAIRS], indent=1),
    "samples": json.dumps(
        {"name": "x", "prompts": ["{}"], "samples": [{"subject": a, "object": b} for a, b in PAIRS]}
    ),
    "lists": json.dumps(PAIRS),
    "a mapping": json.dumps(dict(PAIRS)),
    "pandas' columns": FRAME.to_json(),
    "pandas' split": FRAME.to_json(orient="split"),
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
}


@pytest.mark.parametrize("way", TABLES | JSON)
def test_a_file_of_pairs(tmp_path, way):
    assert spelled_out(wt.load_dataset(write(tmp_path / "p", (TABLES | JSON)[way]))) == {"p": ASKED}


@pytest.mark.parametrize("way", TABLES)
def test_a_dictionary(tmp_path, way):
    assert list(load_dictionary(write(tmp_path / "d", TABLES[way])).pairs) == PAIRS


DICTIONARY = (("dog", "cane"), ("ice", "ghiaccio"), ("sun", "sole"))


@pytest.mark.parametrize(
    ("top", "mark", "warning"),
    [
        ("English-Italian dictionary, 2024\n", " ", "taken for a title"),
        ("Made by,me\nDate,today\n\nsource,target\n", ",", "line 1: .*header=4 .*header=0"),
        ("My dictionary\n", "\t", "taken for a title"),
        ("input\toutput\n", "\t", "taken for a title or header"),
        ("# A comment\n#draft\n", "\t", "line 2: '#draft' was taken"),
        ("# hash\tcancelletto\n", "\t", "line 1: taken for a comment"),
        ("# A comment\n# source\ttarget\n", "\t", None),
        ("SRC;TGT\n", ";", None),
    ],
)
def test_what_stands_above_a_dictionary_is_no_pair(tmp_path, top, mark, warning):
    path = write(tmp_path / "d", top + "\n".join(map(mark.join, DICTIONARY)))
    with pytest.warns(wt.WordturnWarning, match=warning) if warning else nullcontext():
        assert load_dictionary(path).pairs == DICTIONARY


@pytest.mark.parametrize(
    ("first", "mark"),
    [
        (("English-Italian", "dictionary"), " "),
        (("input", "output"), " "),
        (("word", "synonym"), "\t"),
        (("en_word", "it_word"), "\t"),
        (("Inglese", "Italiano"), ";"),
        (("capital", "country"), ","),
        (("plural", "singular"), ","),
    ],
)
def test_a_first_row_in_doubt_is_kept_and_moves_no_column(tmp_path, first, mark):
    path = write(tmp_path / "d", "\n".join(map(mark.join, (first, *DICTIONARY))))
    with pytest.warns(wt.WordturnWarning, match="line 1: .* kept as data. Add ::header=1"):
        assert load_dictionary(path).pairs == (first, *DICTIONARY)
    assert load_dictionary(f"{path}::header=1").pairs == DICTIONARY


def test_a_header_is_settled_by_its_line_number(tmp_path):
    path = write(tmp_path / "d", "# Verbs\nis\tbe\nwent\tgo\nsaw\tsee\n")
    pairs = (("is", "be"), ("went", "go"), ("saw", "see"))
    assert load_dictionary(path).pairs == pairs
    for line, start in enumerate([0, 0, 1, 2]):
        assert load_dictionary(f"{path}::header={line}").pairs == pairs[start:]
    assert load_dictionary(f"{path}::header=3::columns=go,went").pairs == (("see", "saw"),)
    with pytest.raises(wt.FileError, match="no rows below line 4"):
        load_dictionary(f"{path}::header=4")
    with pytest.raises(wt.ArgumentError, match="line number"):
        load_dictionary(f"{path}::header=yes")
    with pytest.raises(wt.FileError, match="a header but no word pairs"):
        load_dictionary(write(path, "source,target\n"))


def test_odd_lines_in_a_dictionary(tmp_path):
    path = write(tmp_path / "d", '# a comment\n# #\n, ,\n" "\na a\nb b\n')
    assert load_dictionary(path).pairs == tuple((word, word) for word in '#,"ab')
    with pytest.warns(wt.WordturnWarning, match="line 3: split at spaces"):
        assert len(load_dictionary(write(path, "dog\tcane\n\nice ghiaccio\n")).pairs) == 2
    with pytest.warns(wt.WordturnWarning, match="skipped 1 bad line"):
        words = load_dictionary(write(path, "dog cane\nice\nsun sole\n"), skip_bad_lines=True)
    assert (len(words.pairs), words.skipped_lines) == (2, 1)


def test_a_folder_of_mixed_files(tmp_path):
    write(tmp_path / "set/a/pairs.tsv", "man\twoman/lady\nking\tqueen\n")
    write(tmp_path / "set/a/metadata.json", "{}")
    write(tmp_path / "set/b/pairs.CSV", "boy,girl,son,daughter\n")
    write(tmp_path / "set/two.txt", ": x\naa bb cc dd\n: pairs\nee ff gg hh\n")
    write(tmp_path / "set/.ipynb_checkpoints/two.txt", "old")
    for path in (tmp_path / "set", shutil.make_archive(tmp_path / "z", "zip", tmp_path / "set")):
        dataset = wt.load_dataset(path)
        assert spelled_out(dataset) == {
            "pairs": [
                ("man", "woman", "lady", "king", "queen"),
                ("king", "queen", "man", "woman", "lady"),
            ],
            "b/pairs": [("boy", "girl", "son", "daughter")],
            "x": [("aa", "bb", "cc", "dd")],
            "two/pairs": [("ee", "ff", "gg", "hh")],
        }
        assert dataset.groups == {"a": ("pairs",), "b": ("b/pairs",), "two": ("x", "two/pairs")}
    write(tmp_path / "set/more.ods", "")
    with pytest.warns(wt.WordturnWarning, match="passed over 'more.ods'"):
        wt.load_dataset(tmp_path / "set")


def pair_list(folder, size):
    return write(folder / "many.txt", "".join(f"from{n} to{n}\n" for n in range(size)))


def test_a_long_list_is_counted_and_sampled_without_making_its_questions(tmp_path):
    path = pair_list(tmp_path, 5000)
    tracemalloc.start()
    with pytest.raises(wt.FileError, match=r"24,995,000 questions, over the limit .* sample=N"):
        wt.load_dataset(path)
    dataset = wt.load_dataset(path, sample=300)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    asked = spelled_out(dataset)["many"]
    assert (len(set(asked)), dataset.sampled_from) == (300, 24_995_000)
    assert all(a != c and (a[4:], c[4:]) == (b[2:], d[2:]) for a, b, c, d in asked)
    assert words_of(dataset) == {word for question in asked for word in question}
    assert fingerprint(dataset) == fingerprint(wt.load_dataset(path, sample=300))


def test_a_sample_is_even_and_the_same_from_a_file_or_a_dataset(tmp_path):
    path = pair_list(tmp_path, 100)
    asked = spelled_out(wt.load_dataset(path, sample=3000))
    assert asked == spelled_out(wt.load_dataset(wt.load_dataset(path), sample=3000))
    for place in (0, 2):
        uses = Counter(question[place] for question in asked["many"])
        assert (len(uses), min(uses.values()) > 12, max(uses.values()) < 48) == (100, True, True)
    whole, part = (spelled_out(wt.load_dataset("google", sample=n)) for n in (None, 600))
    for category, own in whole.items():
        assert len(part[category]) == min(len(own), 600)
        assert set(part[category]) <= set(own)
    with pytest.raises(wt.ArgumentError, match="sample must be"):
        wt.load_dataset("google", sample=0)


def test_datasets_by_name(data):
    groups = {}
    for name in catalogue.names("analogies"):
        dataset, entry = wt.load_dataset(name), catalogue.CATALOGUE[name]
        assert (len(dataset), dataset.credit, is_ratings(name)) == (entry.size, entry.credit, False)
        groups[name] = {group: len(own) for group, own in dataset.groups.items()}
    assert groups["ca8"] == {"morphological": 4, "semantic": 4}
    assert groups["german"] == {"semantic": 2, "syntactic": 20}
    assert list(groups["bats"].values()) == [10] * 4
    for name in catalogue.names("similarity"):
        rated, entry = load_ratings(name), catalogue.CATALOGUE[name]
        assert (len(rated.pairs), rated.credit, is_ratings(name)) == (
            entry.size,
            entry.credit,
            True,
        )
    with pytest.raises(wt.ArgumentError, match="ratings, not analogies"):
        wt.load_dataset("men")
    for folder in (data / "relations").iterdir():
        dataset = wt.load_dataset(folder, sample=20)
        assert len(dataset) == 20 * len(list(folder.glob("*.json")))


def test_a_users_file_gets_no_credit(tmp_path):
    assert wt.load_dataset(write(tmp_path / "bats.txt", "aa bb cc dd\n")).credit is None
    assert load_ratings(write(tmp_path / "men.txt", "aa bb 1\n")).credit is None


RATED = pd.DataFrame(
    [("old", "new", 1.5), ("smart", "bright", 9.0), ("old", "aged", 8.25), ("7", "seven", 10.0)],
    columns=["word1", "word2", "score"],
)
PLAIN = {"header": False, "index": False}
RATINGS = {
    "spaces": RATED.to_csv(sep=" ", **PLAIN),
    "pandas": RATED.to_csv(),
    "pandas' own names": RATED.set_axis([0, 1, 2], axis=1).to_csv(),
    "unknown names": RATED.set_axis(["un", "deux", "note"], axis=1).to_csv(index=False),
    "decimal commas": RATED.to_csv(sep=";", decimal=",", index=False),
    "reversed": RATED.iloc[:, ::-1].to_csv(index=False),
    "SimLex": RATED.assign(POS="A", SimLex999=RATED.score, conc=2.5, SimAssoc333=1, SD=0.4)
    .drop(columns="score")
    .to_csv(sep="\t", index=False),
    "SimVerb": RATED.assign(pos="V", kind=["ANTONYMS", "NONE", "NONE", "NONE"])
    .iloc[:, [0, 1, 3, 2, 4]]
    .to_csv(sep="\t", **PLAIN),
    "each rater's vote too": RATED.assign(x=3, y=[7, 8, 9, 9]).to_csv(sep="\t", **PLAIN),
}


@pytest.mark.parametrize("way", RATINGS)
def test_a_similarity_set(tmp_path, way):
    path = write(tmp_path / "rated.txt", RATINGS[way])
    has_nameless_columns = way in ("SimVerb", "each rater's vote too")
    with pytest.warns(match="left out") if has_nameless_columns else nullcontext():
        rated = pickle.loads(pickle.dumps(load_ratings(path)))
    rows = [[*pair, rating] for pair, rating in zip(rated.pairs, rated.ratings, strict=True)]
    assert (rated.name, rows, is_ratings(path)) == ("rated", RATED.to_numpy().tolist(), True)
    with pytest.raises(wt.FileError, match="similarity set"):
        wt.load_dataset(path)


@pytest.mark.parametrize("name", ["wordsim353.tsv", "simlex999.txt"])
def test_gensims_similarity_sets(gensim_data, name):
    rows = [line.split("\t") for line in (gensim_data / name).read_text().splitlines()[2:]]
    rated = load_ratings(gensim_data / name)
    assert rated.pairs == tuple((first, second) for first, second, _ in rows)
    assert rated.ratings.tolist() == [float(rating) for _, _, rating in rows]


def test_what_is_no_similarity_set(tmp_path):
    for content in [*TABLES.values(), *JSON.values(), "aa,bb,cc,dd,0.5\n", ": s\naa bb cc dd", ""]:
        assert not is_ratings(write(tmp_path / "f", content)), content
    assert not any(map(is_ratings, [tmp_path, tmp_path / "absent", {"c": []}]))


def test_a_first_rating_is_never_dropped_in_silence(tmp_path):
    path = write(tmp_path / "r", "country\tcapital\t6.5\nold\tnew\t1.5\ncat\tdog\t7\n")
    assert load_ratings(path).ratings.tolist() == [6.5, 1.5, 7]
    with pytest.warns(wt.WordturnWarning, match="line 1: .* taken for a title or header"):
        load_ratings(write(path, "big\thuge\thigh\nold\tnew\t1.5\ncat\tdog\t7\n"))


def test_doubtful_ratings(tmp_path):
    path = write(tmp_path / "r", "aa,bb,n/a\ncc,dd,1.5\nee,ff,2\ngg,hh,nan\nii,jj,3\nkk,,4\n")
    with pytest.raises(wt.FileError, match=r"3 bad lines \(line 1: the rating 'n/a' is not a"):
        load_ratings(path)
    with pytest.warns(wt.WordturnWarning, match="skipped 3"):
        rated = load_ratings(path, skip_bad_lines=True)
    assert (rated.ratings.tolist(), rated.skipped_lines) == ([1.5, 2, 3], 3)
    with pytest.raises(wt.FileError, match="several columns could be the rating"):
        load_ratings(write(path, "aa,bb,1.5,0.5\ncc,dd,2.5,0.25\n"))
    assert load_ratings(f"{path}::columns=1,2,4").ratings.tolist() == [0.5, 0.25]


def advised_path(read, path, cause):
    with pytest.raises(wt.FileError, match=cause) as refusal:
        read(path)
    return shlex.split(str(refusal.value).rpartition(": ")[2])[0]


def test_the_advice_for_a_column_for_each_rater_takes_their_mean(tmp_path):
    header = "id,word1,word2,POS,r1,r2,r3\n"
    path = write(tmp_path / "r.csv", header + "1,old,new,A,1,2.5,1\n2,big,huge,A,9,,8\n")
    advised = advised_path(load_ratings, path, "take their mean")
    assert advised.endswith("::columns=2,3,5-7")
    assert load_ratings(advised).ratings.tolist() == [1.5, 8.5]
    assert is_ratings(advised)


def test_two_rows_of_headings_above_ratings(tmp_path):
    path = write(tmp_path / "r.csv", "Pair,,Values\n" + RATED.to_csv(index=False))
    with pytest.warns(wt.WordturnWarning, match="down to line 2 were taken for a title"):
        assert load_ratings(path).ratings.tolist() == RATED.score.tolist()


def test_tags_are_dropped_only_for_vectors_that_lack_them(tmp_path):
    rated = load_ratings(write(tmp_path / "men", "sun-n sunlight-n 50\nred-j walk-v 3\n"))
    with pytest.warns(wt.WordturnWarning, match="tags were dropped"):
        plain = without_unknown_tags(rated, {"sun", "sunlight", "red"})
    assert plain.pairs == (("sun", "sunlight"), ("red", "walk"))
    assert without_unknown_tags(rated, {"sun-n", "red-j", "sun"}) is rated
    assert without_unknown_tags(plain, set()) is plain


def test_the_advice_for_whole_paradigms_keeps_the_files_order(tmp_path):
    forms = ["geh\tging\tV;PST", "geh\tgeht\tV;3", "geh\tgeh\tV;IMP", "tu\ttat\tV;PST"]
    path = write(tmp_path / "unimorph", "\n".join(forms))
    assert advised_path(wt.load_dataset, path, "found 3").endswith("::columns=1,2,3")


def test_empty_alternatives_are_ignored_but_an_address_stays_whole(tmp_path):
    rows = ["man\twoman//lady", "boy\t/girl/lass", "/m/01\t/m/02", "site\thttp://a.b/c"]
    pairs = wt.load_dataset(write(tmp_path / "p", "\n".join(rows))).pairs
    answers = [("woman", "lady"), ("girl", "lass"), ("/m/02",), ("http://a.b/c",)]
    assert [pair.targets for pair in pairs] == answers


def test_role_names_on_two_of_many_columns_of_words_need_a_choice(tmp_path):
    rows = "atom,solar system,nucleus,sun,,science\natom,solar system,electron,planet,x,science\n"
    path = write(tmp_path / "s.csv", "target,source,targ_word,src_word,others,kind\n" + rows)
    with pytest.raises(wt.FileError, match="::columns="):
        wt.load_dataset(path)
    asked = spelled_out(wt.load_dataset(f"{path}::columns=2,1,4,3,6"))["science"]
    assert asked[0] == ("solar system", "atom", "sun", "nucleus")


def test_scan_has_its_451_questions(data):
    assert len(wt.load_dataset(f"{data / 'SCAN_dataset.csv'}::columns=2,1,4,3,6")) == 451


def test_a_header_that_lacks_its_last_cell_moves_no_column(tmp_path):
    path = write(tmp_path / "d.csv", "source,target\ndog,cane,ok\nice,ghiaccio,new\n")
    with pytest.warns(wt.WordturnWarning, match="column 3 'ok' was left out"):
        assert load_dictionary(path).pairs == DICTIONARY[:2]


def test_where_two_separators_fit_a_declared_one_is_obeyed(tmp_path):
    rows = "dog;hound,cane\nice;frost,ghiaccio\n"
    with pytest.warns(wt.WordturnWarning, match=r"split at ';', though ',' fits too.*sep="):
        load_dictionary(write(tmp_path / "d.csv", rows))
    path = write(tmp_path / "d.csv", "sep=,\n" + rows)
    assert load_dictionary(path).pairs[0] == ("dog;hound", "cane")
