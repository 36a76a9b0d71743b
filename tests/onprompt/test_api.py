from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pandas as pd
import pytest

import onprompt


def test_index_expand_and_score_in_a_few_lines(sample, tmp_path):
    index = onprompt.build_index(sample / "articles.jsonl", tmp_path / "index")
    assert len(onprompt.expand("space", index=index, method="prf", terms=5).terms) == 5
    frame = onprompt.score(str(sample / "essays" / "space_money"), "space", index=str(index), fast=True)
    assert frame.essay_id.tolist() == ["essay_09.txt", "essay_10.txt", "essay_11.txt", "essay_12.txt"]


def test_every_public_name_exists():
    assert all(getattr(onprompt, name) for name in onprompt.__all__)
    assert not hasattr(onprompt, "Engine")


def test_texts_come_as_a_list_a_mapping_a_series_or_paths(fast_scorer, tmp_path):
    texts = {"a": "Rockets fly to the moon.", "b": "Soup is hot."}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    expected = fast_scorer.score(texts, "space")
    assert expected.relevance[0] > expected.relevance[1]
    for form in (pd.Series(texts), [tmp_path / "a", tmp_path / "b"], tmp_path):
        pd.testing.assert_frame_equal(fast_scorer.score(form, "space"), expected)
    assert fast_scorer.score(list(texts.values()), "space").essay_id.tolist() == ["1", "2"]


def test_a_missing_text_has_no_score_rather_than_zero(fast_scorer):
    frame = fast_scorer.score(pd.Series(["Rockets.", None, ""]), "space")
    assert frame.status.tolist() == ["ok", "empty", "empty"]
    assert frame.relevance.isna().tolist() == frame.off_topic.isna().tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("essays", "prompt", "cause"),
    [
        ("An essay, not a path.", "space", "put it in a list"),
        ([7], "space", "of type int"),
        (["Rockets."], None, "Give `prompt`"),
        (["Rockets."], "", "The prompt is empty"),
    ],
)
def test_misuse_says_what_to_do(fast_scorer, essays, prompt, cause):
    with pytest.raises(onprompt.OnpromptError, match=cause):
        fast_scorer.score(essays, prompt)


def test_a_misspelt_option_is_refused(sample_index):
    with pytest.raises(TypeError, match="no option 'fats'"):
        onprompt.Scorer(sample_index, fats=True)


def test_threads_share_a_scorer(sample_index, fast_scorer, sample_essays):
    shared, work = (
        onprompt.Scorer(sample_index, fast=True),
        list(zip(sample_essays.values(), ["moon", "bus", "soup"] * 4, strict=True)),
    )
    with ThreadPoolExecutor(6) as pool:
        frames = list(pool.map(lambda job: shared.score([job[0]], job[1]), work))
    for frame, (text, prompt) in zip(frames, work, strict=True):
        pd.testing.assert_frame_equal(frame, fast_scorer.score([text], prompt))


def test_file_names_are_never_scored_as_essays(fast_scorer, sample):
    path = sample / "essays" / "city_cars" / "essay_01.txt"
    for essays, cause in (([str(path)], "Give Paths"), ({"ann": path}, "list of Paths"), ("", "is no file")):
        with pytest.raises(onprompt.OnpromptError, match=cause):
            fast_scorer.score(essays, "cars")


def test_pandas_and_numbered_prompts_are_taken_as_they_come(fast_scorer, tmp_path):
    assert fast_scorer.score(pd.Series(["Cars.", pd.NA], dtype="string"), "cars").status.tolist() == [
        "ok",
        "empty",
    ]
    (tmp_path / "e.csv").write_text("prompt_id,text,class\n1,Cars are loud.,9b\n")
    frame = fast_scorer.score(
        tmp_path / "e.csv", prompts=pd.Series({1: "cars"}), columns=onprompt.Columns(keep="class")
    )
    assert frame[["status", "class"]].to_numpy().tolist() == [["ok", "9b"]]


def test_a_prompts_id_is_never_scored_as_its_text(fast_scorer, tmp_path):
    (tmp_path / "e.csv").write_text("prompt,text\nTask 1,Cars.\ntask 1,Cars.\nTask 3,Cars.\n")
    frame = fast_scorer.score(tmp_path / "e.csv", prompts={"Task 1": "cars", "Task 2": "space"})
    assert frame.status.tolist() == ["ok", "ok", "unknown_prompt"]
    assert frame.relevance[0] == frame.relevance[1]
    assert set(fast_scorer.score(tmp_path / "e.csv").status) == {"no_prompt"}


def test_numbers_alone_are_no_essay(either_scorer):
    assert either_scorer.score(["12345 678"], "cars").status.tolist() == ["empty"]


def test_a_dataframe_comes_back_with_its_index_and_columns(fast_scorer):
    own = pd.DataFrame(
        {
            "essay_id": [7, 8, 9],
            "prompt_id": [1, 2, 1],
            "text": ["Cars are loud.", "Rockets fly.", None],
            "review": [1.5, None, 2],
            "method": "pen",
        },
        index=[5, 3, 3],
    )
    frame = fast_scorer.score(own, prompts=pd.DataFrame({"prompt_id": [1, 2], "prompt": ["cars", "space"]}))
    kept = ["essay_id", "prompt_id", "text", "review"]
    pd.testing.assert_frame_equal(frame[kept], own[kept])
    assert frame.input_method.tolist() == ["pen"] * 3
    assert frame.status.tolist() == ["ok", "ok", "empty"]
    assert frame.onprompt_review.dtype == "boolean"
    assert frame.relevance.iloc[1] == fast_scorer.score(["Rockets fly."], "space").relevance[0]


def test_a_threshold_decides_off_topic(sample_index, sample_essays):
    frame = onprompt.score(sample_essays, "cars in cities", index=sample_index, fast=True, threshold=0.3)
    assert set(frame.threshold) == {0.3}
    assert frame.off_topic.tolist() == (frame.relevance < 0.3).tolist()
    assert 0 < frame.off_topic.sum() < len(frame)
    assert frame.review[frame.off_topic].all()


def test_a_task_that_was_not_checked_never_looks_done(fast_scorer):
    [row] = fast_scorer.score(["Cars are loud."], "Describe a car. Why is it loud?").itertuples()
    assert (row.task_check, row.missing_parts) == ("not checked", "")
    assert pd.isna(row.task_coverage)


def test_own_points_are_checked_in_place_of_the_prompts(scorer, need):
    need("ctranslate2")
    text, points = (
        "I drive a red car to work. It is old and loud.",
        ["describe your car", "recommend a restaurant"],
    )
    frame = scorer.score_parts([text], "Write about your car.", points=points)
    assert frame[["part", "verdict"]].to_numpy().tolist() == [[points[0], "met"], [points[1], "missing"]]
    with pytest.raises(onprompt.OnpromptError, match="belong to one prompt"):
        scorer.score(pd.DataFrame({"text": [text]}), prompts={"a": "cars", "b": "soup"}, points=points)


def test_a_prompt_that_no_essay_used_is_reported(fast_scorer, caplog):
    frame = pd.DataFrame({"prompt_id": ["Option A: Cars in town"], "text": ["Cars are loud."]})
    assert fast_scorer.score(frame, prompts={"Option A": "cars", "Option B": "space"}).status.tolist() == [
        "ok"
    ]
    assert "no essay was on the prompt 'Option B'." in caplog.text


def test_a_users_encoder_and_expander_are_used(sample_index, encoder, scorer):
    half = SimpleNamespace(encode=lambda texts: encoder.encode(texts)[:, :200])
    mine = SimpleNamespace(name="mine", expand=lambda prompt, index: {"tram": 2.0})
    essays = ["The tram is quiet and the traffic is loud.", "Soup is hot and tasty."]
    frame = onprompt.score(essays, "cars", index=sample_index, encoder=half, method=mine)
    assert frame.method[0] == "mine+encoder"
    assert "tram" in frame.matched_terms[0]
    assert frame.relevance[0] > frame.relevance[1] != scorer.score(essays, "cars").relevance[1]


def test_metadata_joins_a_dataframe(fast_scorer, tmp_path):
    (tmp_path / "m.csv").write_text("essay_id,student,prompt\na,Ann,Should cars be banned?\n")
    essays = pd.DataFrame({"essay_id": ["a"], "text": ["Cars are loud."]})
    [row] = fast_scorer.score(essays, metadata=tmp_path / "m.csv").itertuples()
    assert (row.student, row.status) == ("Ann", "ok")


def test_a_dataframe_can_be_scored_again_and_again(fast_scorer):
    import pandas as pd

    frames = [pd.DataFrame({"text": ["Cars are loud.", "I like soup."]})]
    for prompt in ("Why ban cars?", "Describe a soup.", "Why learn to swim?"):
        frames.append(fast_scorer.score(frames[-1], prompt))
    last = frames[-1]
    assert last.columns.is_unique
    assert last.input_relevance.equals(frames[1].relevance)
    assert last.input_input_relevance.equals(frames[2].relevance)


def test_a_warning_quotes_the_prompt_as_it_was_typed(fast_scorer, caplog):
    fast_scorer.score(["It is a city."], "Łódź cars")
    assert 'on the prompt "Łódź cars"' in caplog.text
