import numpy as np
import pytest

from onprompt import Scorer
from scoring.flags.near_duplicate import SIGNATURE, near_duplicates

KEYWORDS = "car traffic pollution city centre ban bus street driver road"


def flags_of(scorer, texts, prompt):
    return [set(filter(None, each.split(";"))) for each in scorer.score(texts, prompt)["flags"]]


def test_ordinary_essays_get_no_flag(either_scorer, sample):
    frame = either_scorer.score(sample / "essays", prompts=sample / "prompts.csv")
    ordinary = frame[~frame.essay_id.str.contains("03|07")]
    assert ordinary["flags"].tolist() == [""] * 10


@pytest.mark.parametrize(
    ("make", "flag", "explanation"),
    [
        (lambda essay, prompt: "Cars are bad for cities.", "too_short", "5 of at least 20 words"),
        (lambda essay, prompt: f"{prompt} I agree.", "restates_prompt", "of its words are copied"),
        (lambda essay, prompt: "I think that cars should go away from here. " * 9, "repetition", "repeats"),
        (
            lambda essay, prompt: f"{essay} {KEYWORDS} {' '.join(KEYWORDS.split()[::-1])} bicycle",
            "repetition",
            "list of words",
        ),
        (
            lambda essay, prompt: (
                "Creo que los coches no deberían entrar en el centro porque hacen mucho ruido."
            ),
            "not_english",
            "Not English",
        ),
        (
            lambda essay, prompt: "Я считаю, что машины не должны ездить в центре города.",
            "not_english",
            "Not English",
        ),
    ],
)
def test_each_fault_is_flagged_and_explained(
    either_scorer, sample_essays, sample_prompts, make, flag, explanation
):
    prompt = sample_prompts["city_cars"]
    row = either_scorer.score([make(sample_essays[4], prompt)], prompt).iloc[0]
    assert flag in row["flags"].split(";")
    assert explanation in row.message


def test_a_memorised_passage_is_flagged_and_located(scorer, sample_essays, sample_prompts):
    row = scorer.score([sample_essays[3]], sample_prompts["city_cars"]).iloc[0]
    assert (row["flags"], row.off_topic) == ("partly_off_topic", False)
    assert 'sentences 6 to 10, from "My favourite football team' in row.message


def test_near_duplicates_name_each_other(fast_scorer, sample_essays, sample_prompts):
    copy = sample_essays[1].replace("father", "mother").replace("winter", "summer")
    texts = {"ann": sample_essays[1], "bob": sample_essays[2], "cy": copy}
    frame = fast_scorer.score(texts, sample_prompts["city_cars"])
    assert frame["flags"].tolist() == ["near_duplicate", "", "near_duplicate"]
    assert frame.message.tolist() == ["Nearly the same as cy.", "", "Nearly the same as ann."]


def test_equal_short_answers_are_not_called_copies(fast_scorer):
    assert flags_of(fast_scorer, ["Cars are bad."] * 2, "cars") == [{"too_short"}] * 2


def test_each_of_many_copies_gets_a_twin_other_than_itself():
    signed = np.random.default_rng(0).integers(1, 2**16, (20_000, SIGNATURE)).astype(np.uint16)
    signed[::2] = signed[0]
    twins = near_duplicates(signed)
    assert (twins[1::2] == -1).all()
    assert (twins[::2] % 2 == 0).all()
    assert (twins != np.arange(len(twins))).all()


@pytest.mark.parametrize(
    "refusal",
    [
        "idk",
        "I dont know what to rite. Sorry teacher.",
        "I did not study about cars in city centres and I have no idea about a ban. Please give me a pass.",
    ],
)
def test_a_refusal_is_no_answer_even_in_the_prompts_words(either_scorer, sample_prompts, refusal):
    row = either_scorer.score([refusal], sample_prompts["city_cars"]).iloc[0]
    assert "non_answer" in row["flags"]
    assert row.relevance < 0.15


def test_an_answer_may_begin_with_doubts(either_scorer, sample_essays, sample_prompts):
    texts = [
        f"I don't know what to write. {sample_essays[1]}",
        "I don't know why cars are allowed in cities.",
    ]
    assert not any(
        "non_answer" in each for each in flags_of(either_scorer, texts, sample_prompts["city_cars"])
    )


def test_a_known_text_is_named_despite_small_changes(sample_index, sample_essays, sample_prompts, tmp_path):
    (tmp_path / "model.txt").write_text(sample_essays[1], encoding="utf-8")
    learnt = " ".join("very" if at % 12 == 0 else word for at, word in enumerate(sample_essays[1].split()))
    scorer = Scorer(sample_index, fast=True, known_texts=tmp_path)
    frame = scorer.score([learnt, sample_essays[2]], sample_prompts["city_cars"])
    assert frame["flags"].tolist() == ["memorised", ""]
    assert "model.txt" in frame.message[0]
