import json


def test_expand_shows_added_phrases_and_warns_of_a_missing_topic(cli, sample_index):
    arguments = "expand", "Pickleball at school", "--add", "paddle sport=2", "--index", sample_index
    shown = cli(*arguments)
    assert shown.returncode == 0
    assert "Added: paddle sport (2)" in shown.stdout
    assert 'No article on "pickleball"' in shown.stderr
    data = json.loads(cli(*arguments, "--json").stdout)
    assert data["topic_found"] is False
    assert data["note"] in shown.stderr
    assert data["terms"][0] == {"term": "paddle", "weight": 2, "in_prompt": False}
