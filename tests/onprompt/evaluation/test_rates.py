import numpy as np
import pytest
from scipy import stats

from onprompt.evaluation import rates


@pytest.mark.parametrize("hits", [0, 3, 40])
def test_on_one_prompt_a_rate_has_clopper_and_pearsons_interval(hits):
    found = rates.rate(np.arange(40) < hits, np.zeros(40, np.int64))
    assert (found.low, found.high) == pytest.approx(stats.binomtest(hits, 40).proportion_ci())


def test_hits_on_one_prompt_of_many_say_less_than_hits_on_all():
    prompts = np.arange(1000) // 50
    spread, bunched = (rates.rate(hits, prompts) for hits in (np.arange(1000) % 20 == 0, prompts == 0))
    assert spread.value == bunched.value == 0.05
    assert spread.high < 0.07 < 0.2 < bunched.high


def test_the_running_limits_are_those_of_each_rate():
    prompts = np.random.default_rng(0).integers(9, size=120) * 3
    prompts[:10] = 3
    one_by_one = [rates.rate(np.arange(120) < count, prompts).high for count in range(121)]
    assert rates.upper_limits(prompts) == pytest.approx(one_by_one)


def test_on_one_prompt_a_mean_has_students_interval():
    values = np.random.default_rng(0).uniform(size=12)
    found = rates.mean(values, np.zeros(12, np.int64))
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_a_gap_is_not_fooled_by_a_group_that_got_the_harder_prompts():
    random, prompts = np.random.default_rng(0), np.arange(2000) // 100
    members = random.uniform(size=2000) < prompts / 20
    values = 0.9 - prompts / 40 + random.normal(0, 0.05, 2000)
    assert values[members].mean() < values[~members].mean() - 0.1
    none, real = (rates.gap(values + shift * members, members, prompts) for shift in (0, 0.02))
    assert none.low < 0 < none.high
    assert 0 < real.low < 0.02 < real.high
    assert rates.gap(values, prompts < 10, prompts).value is None


def test_a_rare_flag_shows_a_gap_by_chance_about_once_in_twenty():
    random, prompts = np.random.default_rng(0), np.arange(1000) // 50
    gaps = [
        rates.gap((random.uniform(size=1000) < 0.01) * 1.0, random.uniform(size=1000) < 0.1, prompts)
        for _ in range(400)
    ]
    assert np.mean([each.low * each.high > 0 for each in gaps]) < 0.06
