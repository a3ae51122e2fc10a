import numpy as np
import pytest

from core.datasets.records import Pair, Sentence
from core.models.kinds.score_file import ScoreFile
from core.runtime.errors import InputError

PAIRS = [
    Pair("001", Sentence("O can ladra."), Sentence("O can berra.")),
    Pair("002", Sentence("O avó le."), Sentence("O avó dorme.")),
    Pair("003", Sentence("O mar sobe."), Sentence("O mar medra.")),
]


@pytest.fixture
def read(tmp_path):
    def run(text, pairs=PAIRS, encoding="utf-8"):
        (tmp_path / "mine.csv").write_text(text, encoding=encoding)
        return ScoreFile(str(tmp_path / "mine.csv")).score(pairs)

    return run


def values(scores):
    return {variant.name: variant.values.tolist() for variant in scores.variants}


@pytest.mark.parametrize(
    "text",
    [
        "id,score\n001,0.5\n002,0.25\n003,-0.1\n",
        "id,score\n003,-0.1\n001,0.5\n002,0.25\n",
        "id,score\n3,-1e-1\n1,0.5\n2,0.25\n",
        "id,score\n3.0,-0.1\n1.0,0.5\n2.0,0.25\n",
        "Results of run 4\n\nID;score\n001;0,5\n002;0,25\n\n003;-0,1\n",
        ",id,score\n0,001,0.5\n1,002,0.25\n2,003,-0.1\n",
        ",score\n0,0.5\n1,0.25\n2,-0.1\n",
        "score\n0.5\n0.25\n-0.1\n",
        "0.5\n0.25\n-0.1\n",
        "id,rating,Human2,score\n001,7,6,0.5\n002,2,1,0.25\n003,4,4,-0.1\n",
        "frase 1\tfrase 2\tscore\no mar medra\tO mar  sobe.\t-0.1\n"
        "O avo\u0301 le.\tO avó dorme.\t0.25\nO can ladra.\tO can berra.\t0.5\n",
        '{"id": 2, "score": 0.25}\n{"id": 1, "score": 0.5}\n{"id": 3, "score": -0.1}\n',
    ],
)
def test_ordinary_files_give_the_same_scores(read, text):
    assert values(read(text)) == {"score": [0.5, 0.25, -0.1]}


def test_each_numeric_column_is_a_variant(read):
    scores = read("id,A,B,note\n001,0.5,-12,x\n002,NA,-30,y\n003,0.1,-7,z\n", encoding="utf-16")
    assert values(scores) == {
        "A": pytest.approx([0.5, np.nan, 0.1], nan_ok=True),
        "B": [-12, -30, -7],
    }


def test_missing_and_spare_rows_are_named(read):
    fewer = read("id,score\n001,0.5\n003,0.1\n")
    assert np.isnan(fewer.variants[0].values).tolist() == [False, True, False]
    assert "“002”" in fewer.notices[0]
    more = read("id,score\n001,0.5\n002,0.2\n003,0.1\n", PAIRS[:2])
    assert "row 4" in more.notices[0]
    assert "“failed”" in read("id,s,failed\n001,0.5,NA\n002,0.2,NA\n003,0.1,\n").notices[0]


def test_pairs_with_the_same_sentences_take_their_rows_in_order(read):
    twice = [PAIRS[0], Pair("again", PAIRS[0].a, PAIRS[0].b)]
    row = "O can ladra.,O can berra.,"
    assert values(read(f"sentence_a,sentence_b,s\n{row}1.5\n{row}2.5\n", twice)) == {
        "s": [1.5, 2.5]
    }
    assert values(read(f"sentence_a,sentence_b,s\n{row}1.5\n", twice)) == {"s": [1.5, 1.5]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,score\n0,0.5\n1,0.2\n2,0.1\n", "row 2: no pair has the id “0”.*shifted"),
        ("id,score\n001,0.5\n002,0.2\n001,0.1\n", "same pair in rows 2 and 4"),
        ("id,score\n001,0.5\n002,high\n003,0.1\n", "row 3: “high”.*plain numbers"),
        ("id,score\n001,0.5\n002,inf\n003,0.1\n", "row 3: “inf”"),
        ("id,score\na,0.5\nb,0.2\n", "No row"),
        ("id,sentence_a,sentence_b,score\n001,O avó le.,O avó dorme.,1\n", "row 2: these are not"),
        ("sentence_b,s\nO can berra.,.1\nO mar medra.,.2\nO avó dorme.,.3\n", "row 3: .* another"),
        ("score\n0.5\n0.2\n", "2 rows for 3 pairs"),
        ("0,5\n0,25\n0,1\n", "no header"),
        ("id,rating\n001,5\n002,3\n003,1\n", "no column of scores but for “rating”"),
        ("id,s,s\n001,1,2\n002,3,4\n003,5,6\n", "two columns called “s”"),
        ("", "empty.*id,score"),
    ],
)
def test_a_doubtful_file_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_command_correlates_a_score_file(parella, tmp_path):
    (tmp_path / "pairs.csv").write_text(
        "sentence_a,sentence_b,rating\n" + "".join(f"a{n},b{n},{n}\n" for n in range(1, 6))
    )
    (tmp_path / "mine.csv").write_text("id,mine\n5,4\n4,5\n3,3\n2,2\n1,1\n")
    spec = f"scores:{tmp_path / 'mine.csv'}"
    (row,) = parella("evaluate", tmp_path / "pairs.csv", "--model", spec, "--json").json["results"]
    assert (row["model"], row["variant"], row["rho"]) == (spec, "mine", pytest.approx(0.9))


def test_the_raters_beside_a_score_are_not_ranked_as_systems(parella, tmp_path):
    rows = "".join(f"a{n},b{n},{n},{n + 1},{n},{n % 5}\n" for n in range(1, 7))
    (file := tmp_path / "all.csv").write_text("sentence_a,sentence_b,Ana,Bo,Cy,predicted\n" + rows)
    results = parella("evaluate", file, "--model", f"scores:{file}", "--json").json["results"]
    assert [row["variant"] for row in results] == ["predicted"]


def test_a_predicted_rating_is_a_systems_and_peoples_is_not(read):
    scores = read("id,rating,predicted_rating\n001,7,6.5\n002,2,3\n003,4,4.5\n")
    assert values(scores) == {"predicted_rating": [6.5, 3, 4.5]}


@pytest.mark.parametrize("option", ["similarity", "distance"])
def test_a_column_headed_as_ratings_can_be_declared_a_systems(read, tmp_path, option):
    with pytest.raises(InputError) as refusal:
        read("id,rating\n001,6.5\n002,3\n003,4.5\n")
    assert "--similarity" in refusal.value.remedy
    scores = ScoreFile(str(tmp_path / "mine.csv"), {option: "rating"}).score(PAIRS)
    assert values(scores) == {"rating": [6.5, 3, 4.5]}


def test_the_versions_of_an_item_are_matched_by_their_sentences(read):
    texts = ["Who left?", "Left who?"]
    items = [Pair(str(n), Sentence(text), Sentence("")) for n, text in enumerate(texts, 1)]
    scores = read("item,condition,stimulus,score\n1,b,Left **who**?,-9\n1,a,Who left?,-4\n", items)
    assert values(scores) == {"score": [-4, -9]}


MANY = [Pair(str(n + 1), Sentence(f"A cat {n}."), Sentence(f"A dog {n}.")) for n in range(6)]
COSINES = [0.9, 0.1, 0.5, 0.3, 0.8, 0.2]
SHUFFLED = [3, 0, 5, 1, 4, 2]


@pytest.mark.parametrize("key", [",{}", "idx,{}", "example,{}", "key,pair_{}"])
def test_rows_that_are_numbered_out_of_order_are_not_taken_in_order(read, key):
    heading, cell = key.split(",")

    def text(order):
        return f"{heading},cos\n" + "".join(f"{cell.format(n)},{COSINES[n]}\n" for n in order)

    assert values(read(text(range(6)), MANY)) == {"cos": COSINES}
    with pytest.raises(InputError, match="out of order"):
        read(text(SHUFFLED), MANY)


@pytest.mark.parametrize(("head", "gap"), [("premise,hypothesis", ","), ("input", " [SEP] ")])
def test_sentences_are_found_under_any_heading(read, head, gap):
    rows = "".join(f"A cat {n}.{gap}A dog {n}.,{COSINES[n]}\n" for n in SHUFFLED)
    assert values(read(f"{head},cos\n{rows}", MANY)) == {"cos": COSINES}


@pytest.mark.parametrize("gold", ["y_true", "label"])
def test_a_code_and_the_gold_column_are_no_scores(read, gold):
    scores = read(f"{gold},y_pred\n6.5,0.9\n2,-999\n4,0.5\n")
    assert [variant.name for variant in scores.variants] == ["y_pred"]
    np.testing.assert_equal(scores.variants[0].values, [0.9, np.nan, 0.5])


def test_a_system_keeps_a_heading_that_only_looks_like_peoples(parella, tmp_path):
    rows = "".join(f"a{n},b{n},{n},{n + 1},{n}\n" for n in range(1, 7))
    (tmp_path / "pairs.csv").write_text("sentence_a,sentence_b,A,B,C\n" + rows)
    rows = "".join(f"{n},0.{n},{n},0.{n}1\n" for n in range(1, 7))
    (tmp_path / "s.csv").write_text("id,A,label,lower=True\n" + rows)
    run = parella("evaluate", tmp_path / "pairs.csv", f"--model=scores:{tmp_path}/s.csv", "--json")
    assert {row["variant"] for row in run.json["results"]} == {"A", "label", "lower=True"}
