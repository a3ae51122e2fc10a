import bz2
import gzip
import io
import lzma
import tarfile
import unicodedata
import zipfile

import pytest
import zstandard
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from core.corpus import blocks
from core.corpus.relations import Token
from core.corpus.streams import corpus_files
from core.runtime import limits
from core.runtime.errors import InputError, LimitError
from tests.corpus.samples import GALICIAN, conllu, read, read_files

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstandard.compress}


def read_bytes(tmp_path, data, name="corpus.conllu"):
    (tmp_path / name).write_bytes(data)
    return read_files(tmp_path / name)


def test_a_contraction_is_its_words_and_keeps_its_spelling():
    first, second = read(GALICIAN)
    assert first[5:8] == (
        Token("de", "de", "ADP", 8, "case", "do", space_after=False),
        Token("o", "o", "DET", 8, "det", ""),
        Token("veciño", "veciño", "NOUN", 5, "nmod", space_after=False),
    )
    assert [token.multiword for token in second] == [None] * 5


def test_empty_nodes_and_comments_are_no_words():
    lines = GALICIAN.split("\n")
    lines[3:3] = ["3.1\tcolleu\tcoller\tVERB\t_\t_\t_\t_\t3:conj\t_"]
    assert read("# text = a\tb\n" + "\n".join(lines)) == read(GALICIAN)


def test_a_missing_lemma_is_the_form_and_a_missing_head_is_none():
    assert read(conllu("Cans/_/NOUN/_/_")) == [(Token("Cans", "Cans", "NOUN", None, "_"),)]


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "two files joined, with their boms": lambda text: b"\n\n".join(
        part.encode("utf-8-sig") for part in text.split("\n\n")
    ),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no bom": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no final line end": lambda text: text.rstrip().encode(),
    "no blank lines": lambda text: text.replace("\n\n", "\n").encode(),
    "more blank lines": lambda text: ("\n\n" + text.replace("\n\n", "\n\n\n\n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "padded fields": lambda text: text.replace("\tVERB\t", " \t VERB \t").encode(),
    "trailing tabs": lambda text: text.replace("\n", "\t\n").encode(),
    **{kind: lambda text, pack=pack: pack(text.encode()) for kind, pack in PACKERS.items()},
    **{
        f"{kind} in two members": lambda text, pack=pack: (
            pack(text.encode()[:50]) + pack(text.encode()[50:])
        )
        for kind, pack in PACKERS.items()
    },
}


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("block_bytes", [97, 10_000])
def test_however_it_was_saved_it_reads_the_same(tmp_path, monkeypatch, how, block_bytes):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    assert read_bytes(tmp_path, SAVED[how](GALICIAN * 2)) == read(GALICIAN) * 2


def test_each_sentence_is_read_once_across_blocks_and_files(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 300)
    (tmp_path / "inner").mkdir()
    (tmp_path / "a.conllu").write_text(GALICIAN * 2)
    (tmp_path / "inner" / "b.conllu.gz").write_bytes(gzip.compress(GALICIAN.encode()))
    (tmp_path / "README.md").write_text("Not a corpus")
    (tmp_path / "._a.conllu").write_bytes(b"\0\5\26\7")
    assert read_files(tmp_path, tmp_path / "a.conllu") == read(GALICIAN) * 3


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("2\tcolle\tcoller\tVERB", "has 4 of 10"),
        ("2 colle coller VERB _ _ 0 root _ _", "has 1 of 10"),
        ("2\tcolle\tcoller\tVERB\t_\t_\t0\troot\t_\t_\tmore", "has 11 of 10"),
        ("2\tcolle\t\tVERB\t_\t_\t0\troot\t_\t_", "the LEMMA field is empty"),
        ("two\tcolle\tcoller\tVERB\t_\t_\t0\troot\t_\t_", "the ID is “two”"),
        ("7\tcolle\tcoller\tVERB\t_\t_\t0\troot\t_\t_", "the ID 7 is out of order"),
        ("2\tcolle\tcoller\tVERB\t_\t_\t6\troot\t_\t_", "the HEAD is “6”"),
        ("2\tcolle\tcoller\tVERB\t_\t_\t2\troot\t_\t_", "the HEAD is “2”"),
        ("2\tcolle\tcoller\tVERB\t_\t_\t-1\troot\t_\t_", "the HEAD is “-1”"),
        ("2\tcolle\tcoller\tVERB\t_\t_\troot\t0\t_\t_", "the HEAD is “root”"),
    ],
)
def test_a_bad_line_is_named_with_its_file_and_number(tmp_path, monkeypatch, bad, cause):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 400)
    lines = (GALICIAN * 3).split("\n")
    assert lines[46].startswith("2\tcolle\t")
    lines[46] = bad
    with pytest.raises(InputError) as raised:
        read_bytes(tmp_path, "\r\n".join(lines).encode())
    assert "corpus.conllu, line 47: " in raised.value.cause
    assert cause in raised.value.cause


@pytest.mark.parametrize("kind", PACKERS)
def test_a_compressed_file_that_was_cut_short_is_refused(tmp_path, kind):
    with pytest.raises(InputError, match="damaged or cut short"):
        read_bytes(tmp_path, PACKERS[kind](GALICIAN.encode())[:-9])


def test_archives_are_refused_by_name(tmp_path):
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("a.conllu", GALICIAN)
    with tarfile.open(fileobj=tarred, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.conllu"))
    for packed in (zipped, tarred):
        with pytest.raises(InputError, match="zip or tar archive"):
            read_bytes(tmp_path, packed.getvalue())


def test_an_endless_sentence_is_refused_before_it_is_all_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(limits, "CORPUS_SENTENCE_BYTES", 5000)
    cut_short = gzip.compress(b"a" * 10_000_000)[:-9]
    with pytest.raises(LimitError, match="no sentence ends"):
        read_bytes(tmp_path, cut_short)


def test_a_flood_of_empty_lines_is_refused(tmp_path):
    with pytest.raises(InputError, match="mostly empty"):
        read_bytes(tmp_path, gzip.compress(b"\n" * 1_000_000))


def test_a_missing_file_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"nothing\.conllu: No such file"):
        corpus_files([tmp_path / "nothing.conllu"])
    with pytest.raises(InputError, match=r"has no \.conllu"):
        corpus_files([tmp_path])


TEXT = st.text(st.characters(exclude_categories=("Cs", "Cc")), min_size=1, max_size=6)


@seed(3)
@settings(max_examples=40, deadline=None, database=None)
@given(st.lists(st.lists(TEXT | st.sampled_from(['"', "#", "NA", "null"]), min_size=1, max_size=4)))
def test_any_form_is_read_as_it_was_written(written):
    text = "".join(
        "".join(f"{n}\t{form}\tx\tX\t_\t_\t0\troot\t_\t_\n" for n, form in enumerate(forms, 1))
        + "\n"
        for forms in written
    )
    assert [[token.form for token in sentence] for sentence in read(text)] == [
        [unicodedata.normalize("NFC", form.strip()) for form in forms] for forms in written
    ]


def test_a_treebank_reads_as_splitting_its_lines_does(corpora):
    file = corpora / "treebanks" / "gl_treegal.conllu.xz"
    rows = [line.split("\t") for line in lzma.decompress(file.read_bytes()).decode().split("\n")]
    expected = [(row[1], row[3], int(row[6]), row[7]) for row in rows if row[0].isdigit()]
    tokens = [token for sentence in read_files(file) for token in sentence]
    assert [(token.form, token.upos, token.head, token.deprel) for token in tokens] == expected
