"""Corpora as they are published: other columns, other labels, other casing, and no words."""

from pathlib import Path

import pytest

from core.corpus import blocks
from core.corpus.relations import Context, Word
from core.cxg.text.reading import read_corpus
from core.runtime.errors import InputError
from core.spaces import registry
from core.spaces.sketch import look_up
from tests.corpus.samples import GALICIAN, conllu, read, read_files

CASES = {file.name[:2]: file for file in (Path(__file__).parent / "cases").iterdir()}
STANDARD = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
REORDERED = ("FORM NE ID UPOS LEMMA DEPREL HEAD MISC", "FORM ID LEMMA UPOS HEAD DEPREL MISC")


@pytest.fixture
def build(parella, tmp_path):
    def run(corpus, *options):
        if isinstance(corpus, str):
            (tmp_path / "c.conllu").write_text(corpus)
            corpus = tmp_path / "c.conllu"
        everything = "--min-lemma=1", "--min-context=1", "--json"
        return parella("space", "build", corpus, "--out", tmp_path / "s", *everything, *options)

    return run


@pytest.mark.parametrize(("case", "dependencies"), [("25", 10), ("36", 9)])
def test_sud_and_conllu_plus_are_counted(build, case, dependencies):
    built = build(CASES[case])
    assert (built.json["origin"]["dependencies"], built.err) == (dependencies, "")


def plus(text, columns):
    lines = [f"# global.columns = {columns}", "# text = a\tb"]
    for line in text.split("\n"):
        fields = dict(zip(STANDARD.split(), line.split("\t"), strict=False))
        lines.append(line and "\t".join(fields.get(name, "*") for name in columns.split()))
    return "\n".join(lines)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "columns",
    [STANDARD, f"{STANDARD} PARSEME:MWE NE", *REORDERED],
)
def test_columns_are_found_by_name_in_every_block(tmp_path, monkeypatch, columns, encoding):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 600)
    text = GALICIAN * 4 + conllu("#/#/SYM/0/root")
    (tmp_path / "c.cupt").write_text(plus(text, columns), encoding, newline="\r\n")
    assert read_files(tmp_path) == read(text)


@pytest.mark.parametrize("size", [300, 100_000])
def test_joined_files_each_keep_their_columns(tmp_path, monkeypatch, size):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", size)
    orders = (STANDARD.replace("FORM LEMMA", "LEMMA FORM"), *REORDERED, STANDARD)
    (tmp_path / "c.conllup").write_text("\n".join(plus(GALICIAN, each) for each in orders))
    assert read_files(tmp_path) == read(GALICIAN * 4)


def test_files_with_different_columns_add_up(build, tmp_path):
    (tmp_path / "a.conllu").write_text(GALICIAN)
    (tmp_path / "b.conllup").write_text(
        plus(GALICIAN, STANDARD.replace("FORM LEMMA", "LEMMA FORM"))
    )
    build(tmp_path)
    assert registry.load_space(tmp_path / "s").lexicon.readings("colleu") == [("coller", "VERB", 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (plus(GALICIAN, "ID FORM NE"), "must name UPOS once"),
        (plus(GALICIAN, f"{STANDARD} FORM"), "must name FORM once"),
        (plus(GALICIAN, "ID FORM UPOS"), "no dependencies"),
        (plus(GALICIAN, f"{STANDARD} NE").replace("\t*", "", 1), "line 3: “1 A o DET"),
        (plus(GALICIAN, f"{STANDARD} NE").partition("\n")[2], "# global.columns = ID"),
    ],
    ids=range(5),
)
def test_columns_that_cannot_be_used_are_named(build, text, message):
    assert message in build(text).err


TIGER = conllu(
    "Der/der/DET/2/nk Hund/Hund/NOUN/3/sb sieht/sehen/VERB/0/ROOT Katzen/Katze/NOUN/3/oa"
)


def test_many_unknown_labels_stop_the_build_and_a_few_get_a_note(build, tmp_path):
    refused = build(GALICIAN + TIGER * 5)
    assert (refused.code, (tmp_path / "s").exists()) == (1, False)
    assert "“nk”, “oa” and “sb”, on 15 of 34 tokens" in refused.err
    built = build(GALICIAN * 5 + TIGER)
    assert built.json["origin"]["dependencies"] == 25
    assert "left out: “nk”, “oa” and “sb”, on 3 of 74 tokens" in built.err


def test_turkish_capitals_are_lowered_in_the_space_its_lines_and_what_is_typed(build, tmp_path):
    assert "--language tr" in build(CASES["26"]).err
    assert build(CASES["26"], "--language=tr", "--index").json["words"] == 3
    space, warm = registry.load_space(tmp_path / "s"), Word("ılık", "ADJ")
    assert space.lexicon.readings("Ilık") == [("ılık", "ADJ", 2)]
    assert look_up(space, "ILIK") == [warm]
    assert look_up(space, "İnce") == [Word("ince", "ADJ")]
    lines = registry.corpus_lines(tmp_path / "s", warm, Context("amod", True, Word("ev", "NOUN")))
    assert [line.text for line in lines] == ["Ilık ev", "ılık ev"]


def test_turkish_capitals_are_lowered_for_a_grammar():
    words = read_corpus([CASES["26"]], language="tr").text.frequencies()
    assert words == {("ev", "NOUN"): 4, ("ince", "ADJ"): 2, ("ılık", "ADJ"): 2}


def test_a_masked_corpus_is_refused(build, parella, tmp_path):
    assert "words are masked" in build(CASES["47"]).err
    assert not (tmp_path / "s").exists()
    with pytest.raises(InputError, match="words are masked"):
        read_corpus([CASES["47"]])
    counted = parella("grammar", "counts", "en-wiki", CASES["47"], "--out", tmp_path / "m.csv")
    assert "words are masked" in counted.err


def test_masked_sentences_among_others_are_left_out_with_a_note(build, tmp_path):
    blank = conllu("Fill/fill/VERB/0/root _/_/NOUN/1/obj")
    built = build(GALICIAN + CASES["47"].read_text() + GALICIAN + blank, "--index")
    assert "masked as “_” were left out: 3" in built.err
    assert (built.json["origin"]["sentences"], built.json["origin"]["dependencies"]) == (5, 10)
    catch = Context("obj", True, Word("coller", "VERB"))
    assert len(registry.corpus_lines(tmp_path / "s", Word("balón", "NOUN"), catch)) == 4
    assert read_corpus([tmp_path / "c.conllu"]).text.n_lines == 5
