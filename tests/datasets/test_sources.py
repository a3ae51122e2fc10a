"""Sources by name, stored uploads, and the reading options on the command line."""

import ast
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from core.datasets import uploads
from core.datasets.tables.options import ReadOptions
from core.runtime.errors import FormatError, InputError
from core.runtime.settings import ROOT
from core.sources import load_source, study_name
from core.studies.design.design import Design
from core.studies.store.store import open_store
from pages.widgets.upload_settings import without_flags
from tests.datasets.files import PAIRS, RATINGS, WIDE, pairs, ratings, read, text, xlsx


@pytest.fixture
def upload():
    return uploads.store(replace(read(text(WIDE), scale=(1, 7)), name="../../<b>x</b>.csv"))


def test_an_upload_is_stored_under_home_whatever_its_name(upload, home):
    dataset = load_source(upload.source)
    assert (pairs(dataset), ratings(dataset), dataset.scale) == (PAIRS, RATINGS, (1, 7))
    assert dataset.name == "../../<b>x</b>.csv"
    assert list(home.rglob("*.*")) == [home / "uploads" / f"{upload.id}.jsonl"]
    with pytest.raises(InputError, match="pair 007: the rating 7 is outside"):
        load_source(upload.source, ReadOptions(scale=(1, 5)))


def test_a_deleted_upload_is_gone(upload):
    assert [found.id for found in uploads.stored()] == [upload.id]
    uploads.delete(upload.id)
    assert uploads.stored() == []
    for source in (upload.source, "upload:../parella"):
        with pytest.raises(InputError, match="no upload"):
            load_source(source)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-40], "cut short"),
        (lambda data: data[:10], "cut short"),
        (lambda data: data.replace(b'"parella_upload":2', b'"parella_upload":3'), "newer"),
    ],
)
def test_a_damaged_or_newer_upload_is_refused_and_left_alone(upload, home, damage, message):
    path = home / "uploads" / f"{upload.id}.jsonl"
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    with pytest.raises(FormatError, match=message):
        load_source(upload.source)
    assert path.read_bytes() == damaged
    assert len(uploads.stored()) == 1


def test_a_file_comes_before_a_study_of_the_same_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    open_store().studies.create(Design("pilot", read(text(WIDE)).pairs))
    assert pairs(load_source("pilot")) == PAIRS
    assert study_name("pilot") == "pilot"
    (tmp_path / "pilot").write_text(text(WIDE[:2]), encoding="utf-8")
    assert (pairs(load_source("pilot")), study_name("pilot")) == (PAIRS[:1], None)
    assert pairs(load_source("study:pilot")) == PAIRS


@pytest.mark.parametrize("source", ["gl-sov", "", "x" * 5000, "a\0b", "~nobody-here/x"], ids=len)
def test_an_unknown_source_lists_the_catalogue_and_creates_nothing(home, source):
    with pytest.raises(InputError, match="gl-svo"):
        load_source(source)
    assert list(home.iterdir()) == []


def test_options_for_files_are_not_silently_dropped():
    with pytest.raises(InputError, match="not a file"):
        load_source("starter-en", ReadOptions(sheet="2"))


def test_the_command_line_takes_the_sheet_the_mapping_and_the_scale(parella, tmp_path):
    rows = [["velha", "nova", "Rita", "Rui", "peso"], *([n, "b", 3, 9, 0.5] for n in "vwxyz")]
    path = tmp_path / "book.xlsx"
    path.write_bytes(xlsx(Um=WIDE, Dois=rows))
    given = ["agreement", path, "--sheet", "Dois", "--json"]
    given += ["--column=velha=sentence_a", "--column=2=sentence_b", "--column=peso=condition"]
    result = parella(*given).json
    assert (result["n_items"], result["n_raters"], result["n_ratings"]) == (5, 2, 10)
    refused = parella(*given, "--scale", "1-7")
    assert (refused.code, refused.out) == (1, "")
    assert "row 2, under “Rui”" in refused.err
    assert parella(*given, "--scale", "1-7", "--missing", "9").json["n_ratings"] == 5
    assert "HEADING=ROLE" in parella(*given, "--column", "peso=weight").err


def test_every_option_that_a_message_names_is_a_control_of_the_page():
    source = [*(ROOT / "core" / "datasets").rglob("*.py"), ROOT / "core/runtime/decoding.py"]
    nodes = (
        n for p in source if p.name != "questions.py" for n in ast.walk(ast.parse(p.read_bytes()))
    )
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    # A message may end in a value, after which its bracket closes.
    named = [f"{text})" for text in texts if re.search(r"--[a-z]", text)]
    assert len(named) > 10
    assert [text for text in map(without_flags, named) if "--" in text] == []


@pytest.mark.parametrize(
    ("arguments", "slow"),
    [
        ("agreement starter-en", {"sqlalchemy", "scipy.stats", "numba", "simplemma"}),
        ("evaluate starter-en --model dep:en-wiki", {"sqlalchemy", "scipy.stats", "polars"}),
    ],
)
def test_a_command_starts_without_the_slow_libraries(arguments, slow):
    script = (
        "import sys; from core.cli.main import main\n"
        "try: main(sys.argv[1:])\n"
        f"finally: print({slow} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, *arguments.split()]
    assert subprocess.check_output(command, cwd=ROOT, text=True).endswith("set()\n")
