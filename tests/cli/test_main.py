def test_an_error_does_not_pass_a_files_escape_sequences_to_the_terminal(parella, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("sentence_a,sentence_b,rater,rating\na,b,x,1\na,b,y,2\na,b,z,\x1b[2Jhigh\n")
    ran = parella("agreement", path)
    assert ran.code == 1
    assert "[2Jhigh" in ran.err
    assert "\x1b" not in ran.err
