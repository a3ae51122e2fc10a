import pytest

PAIR = "the team won a match", "team@lose@game"


def test_json_has_every_context_and_they_sum_to_the_score(parella):
    found = parella("explain", *PAIR, "--space", "en-wiki", "--top", 2, "--json").json
    assert found["variant"] == "l2r-verb"
    assert len(found["contexts"]) > 2
    assert sum(row["contribution"] for row in found["contexts"]) == pytest.approx(found["score"])
    assert found["sentences"][0]["lemmas"] == ["team", "win", "match"]
    assert "lose" in found["steps"][0]["members"]


def test_the_table_speaks_plainly(parella):
    ran = parella("explain", *PAIR, "--variant", "best")
    assert ran.code == 0
    for text in (
        "A: team@win@match (S V O)",
        "with subject team",
        "thematic fit",
        "verbs with object",
    ):
        assert text in ran.out


def test_each_setting_changes_the_score(parella):
    settings = [], ["--theta", 4], ["--contexts", 100], ["--cut", 10], ["--pattern", "O V S"]
    scores = {parella("explain", *PAIR, *given, "--json").json["score"] for given in settings}
    assert len(scores) == len(settings)


def test_an_unknown_word_is_named_and_gives_no_silent_zero(parella):
    found = parella("explain", "team@flurb@match", PAIR[1], "--json").json
    assert (found["score"], found["contexts"]) == (None, [])
    assert found["unknown_words"] == [{"lemma": "flurb", "tag": "VERB"}]


def test_a_variant_other_than_the_default_is_announced(parella):
    ran = parella("explain", "If teams lose, fans leave", PAIR[1], "--json")
    assert ran.json["variant"] == "additive"
    assert "--parser" in ran.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*PAIR, "--space", "nowhere"], "no space called"),
        ([*PAIR, "--variant", "l3r"], "no variant"),
        ([*PAIR, "--pattern", "S V"], "2 letters for 3 lemmas"),
        ([*PAIR, "--theta", "-1"], "θ is -1"),
        ([*PAIR, "--parser", "yacc"], "does not name a parser"),
        (["", PAIR[1]], "empty"),
        (["dog " * 101, PAIR[1]], "101 content words"),
        (["?!", PAIR[1]], "no noun, verb"),
    ],
)
def test_a_mistake_gets_its_cause(parella, arguments, cause):
    ran = parella("explain", *arguments, "--json")
    assert (ran.code, ran.out) == (1, "")
    assert cause in ran.err
