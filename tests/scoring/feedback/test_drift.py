import pytest

from scoring.text.sentences import split_sentences


@pytest.fixture
def cars(sample_prompts):
    return sample_prompts["city_cars"]


@pytest.fixture
def own(sample_essays):
    return [each.text for each in split_sentences(sample_essays[1])]


@pytest.fixture
def foreign(sample_essays):
    return " ".join(each.text for each in split_sentences(sample_essays[12]))


@pytest.mark.parametrize("kept", [1, 2, 6, 99])
def test_a_foreign_ending_of_any_length_is_found_whole(scorer, cars, own, foreign, kept):
    text = " ".join([*own[:kept], foreign])
    [(start, end)] = scorer.feedback(text, cars).drifting_passages
    assert text[start:end] == foreign
    row = scorer.score([text], cars).iloc[0]
    assert row.on_topic_share == pytest.approx(1 - len(foreign.split()) / len(text.split()), abs=0.02)
    assert "partly_off_topic" in row["flags"]


def test_relevance_falls_with_the_share_on_topic(scorer, cars, own, foreign):
    texts = [" ".join(own), *(" ".join([*own[:kept], foreign]) for kept in (99, 1))]
    frame = scorer.score(texts, cars)
    assert frame.on_topic_share[0] == 1
    assert (frame.relevance.diff()[1:] < -0.05).all()
    assert frame.relevance[2] < 0.35


def test_an_essay_on_another_subject_drifts_throughout(scorer, cars, foreign):
    row = scorer.score([foreign], cars).iloc[0]
    assert (row.off_topic, row.on_topic_share, row["flags"]) == (True, 0, "")
    assert scorer.feedback(foreign, cars).drifting_passages == [(0, len(foreign))]


def test_without_the_encoder_no_share_is_given(fast_scorer, cars, foreign):
    assert fast_scorer.score([foreign], cars).on_topic_share.isna().all()
