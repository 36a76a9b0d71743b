import csv
import json

import pytest
from scipy.stats import pearsonr, spearmanr

# Model-labelled: how well each sample essay keeps to its prompt.
MARKS = {
    1: "4",
    2: "3,5",
    3: "2.5",
    4: "1",
    5: "4",
    6: "3",
    7: "2",
    8: "1",
    9: "4",
    10: "3",
    11: "3.5",
    12: "1",
}


@pytest.fixture(scope="module")
def table(tmp_path_factory, sample_essays, sample_prompts):
    path = tmp_path_factory.mktemp("marked") / "essays.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(at, list(sample_prompts)[(at - 1) // 4], sample_essays[at], MARKS[at]) for at in MARKS]
        csv.writer(file).writerows([("essay_id", "prompt_id", "text", "score"), *rows])
    return path


@pytest.fixture
def evaluate(cli, table, sample, sample_index):
    def run(name, *options):
        done = cli(
            "evaluate",
            name,
            table,
            "--prompts",
            sample / "prompts.csv",
            "--index",
            sample_index,
            "--json",
            *options,
        )
        assert done.returncode == 0, done.stderr
        return {row["system"]: row for row in json.loads(done.stdout)["systems"]}

    return run


def test_off_topic_counts_the_flags_that_score_gives(evaluate, scorer, sample_essays, sample_prompts):
    systems = evaluate("off-topic")
    assert {"tf-idf", "all-MiniLM-L6-v2", "prf p+e", "relevance --fast"} < systems.keys()
    assert "relevance --cohort" not in systems, "four essays are too few for a cohort"
    texts = [sample_essays[at] for at in MARKS]
    flagged = [scorer.score(texts, prompt).off_topic.tolist() for prompt in sample_prompts.values()]
    others = [flagged[prompt][at] for at in range(12) for prompt in range(3) if prompt != at // 4]
    ours = systems["relevance"]
    assert ours["wrongly_flagged"]["value"] == pytest.approx(3 / 12)
    assert ours["missed"]["value"] == pytest.approx(others.count(False) / 24)
    assert ours["accuracy"]["low"] < ours["accuracy"]["value"] <= ours["accuracy"]["high"]


def test_larger_classes_get_a_cohort_row_and_a_bad_prompt_costs_only_its_own_essays(
    cli, sample_index, sample_essays, sample_prompts, tmp_path
):
    rows = [
        (sample_prompts[name], paragraph)
        for name, numbers in (("city_cars", (1, 2, 3)), ("space_money", (9, 10, 11)))
        for number in numbers
        for paragraph in sample_essays[number].split("\n\n")
    ]
    with (tmp_path / "e.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("prompt", "text"), ("the of", "Cars."), *rows])
    done = cli("evaluate", "off-topic", tmp_path / "e.csv", "--fast", "--json", "--index", sample_index)
    result = json.loads(done.stdout)
    assert [reason[:5] for reason in result["left_out"]] == ["Row 2"]
    cohort = result["systems"][-1]
    assert (result["essays"], cohort["system"]) == (len(rows), "relevance --cohort")
    assert cohort["equal_error_rate"]["value"] < 0.2


def test_adherence_correlates_the_columns_that_score_gives(evaluate, fast_scorer, table, sample):
    systems = evaluate("adherence", "--fast")
    frame = fast_scorer.score(table, prompts=sample / "prompts.csv")
    frame["mark"] = [float(mark.replace(",", ".")) for mark in MARKS.values()]
    columns = {
        "length": "words",
        "cos(p,s)": "cosine",
        "robust p+e": "expanded_cosine",
        "robust e\\p": "expansion_cosine",
        "relevance --fast": "relevance",
    }
    for system, column in columns.items():
        by_prompt = [spearmanr(each[column], each.mark).statistic for _, each in frame.groupby("prompt_id")]
        assert systems[system]["spearman"]["value"] == pytest.approx(sum(by_prompt) / 3)
        assert systems[system]["pearson"]["value"] == pytest.approx(
            pearsonr(frame[column], frame.mark).statistic, abs=1e-4
        )


def test_sentences_pick_their_prompts_better_than_chance(evaluate):
    systems = evaluate("sentences")
    assert systems["random"]["accuracy"]["value"] == pytest.approx(1 / 3)
    assert systems["random"]["mean_reciprocal_rank"]["value"] == pytest.approx(11 / 18)
    for name in ("tfidf", "all-MiniLM-L6-v2", "default"):
        assert systems[name]["accuracy"]["value"] > systems["majority"]["accuracy"]["value"] + 0.1


def test_the_table_is_printed_with_intervals(cli, table, sample, sample_index):
    done = cli(
        "evaluate", "adherence", table, "--prompts", sample / "prompts.csv", "--index", sample_index, "--fast"
    )
    assert done.stdout.split("\n")[0].split("  ")[0] == "System"
    assert "[" in done.stdout
    assert "space_money" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["off-topic"], "essays on two or more"), (["adherence", "--score-column", "grade"], "grade")],
)
def test_an_impossible_evaluation_is_refused(cli, table, sample_index, arguments, cause):
    done = cli("evaluate", *arguments, table, "--prompt", "cars", "--index", sample_index, "--fast")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr.splitlines()[-1]
