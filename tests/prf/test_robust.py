import csv
import shutil

import pytest

from indexes.analysis.analyser import is_common_word
from indexes.build.builder import build_index
from indexes.errors import OnpromptError
from indexes.store.index import open_index
from prf.cache import cached_expansion
from prf.expand import PromptError, expand_prompt
from prf.expansion import ExpansionSettings


@pytest.fixture(scope="module")
def index(sample_index):
    return open_index(sample_index)


def new_terms(index, prompt, **settings):
    return [
        t.term for t in expand_prompt(index, prompt, ExpansionSettings(**settings)).terms if not t.in_prompt
    ]


def test_instructions_do_not_change_the_expansion(index):
    dressed = "Write an essay. Space exploration. Support your opinion with specific reasons and examples."
    assert new_terms(index, dressed) == new_terms(index, "space exploration")
    assert {"orbit", "planet"} & set(new_terms(index, dressed)[:20])


def test_no_one_article_takes_the_weight_of_a_long_prompt(index, sample_prompts):
    prompt = sample_prompts["city_cars"] * 4
    paper, ours = (expand_prompt(index, prompt, ExpansionSettings(method)) for method in ("prf", "robust"))
    assert ours.documents[0].weight < 0.3 < paper.documents[0].weight
    assert sum(each.weight for each in ours.documents) == pytest.approx(1)


def test_each_part_of_a_prompt_brings_terms(index):
    both = set(
        new_terms(index, "Describe traffic in cities. Explain how astronauts live in space.", terms=60)
    )
    assert both & set(new_terms(index, "traffic in cities", terms=15))
    assert both & set(new_terms(index, "astronauts in space", terms=15))


@pytest.mark.parametrize("method", ["robust", "prf"])
def test_terms_can_be_added_and_excluded(index, method):
    unwanted = new_terms(index, "space", method=method)[0]
    terms = new_terms(index, "space", method=method, add=("Zeppelins",), exclude=(unwanted.upper(),))
    assert terms[0] == "zeppelin"
    assert unwanted not in terms
    with pytest.raises(OnpromptError, match="--add 'the' is a stop word"):
        new_terms(index, "space", method=method, add=("the",))


@pytest.mark.parametrize("method", ["robust", "prf"])
def test_query_syntax_emoji_and_whole_passages_are_plain_text(index, sample, method):
    plain = new_terms(index, "space, rocket, moon", method=method)
    assert plain
    assert new_terms(index, 'space* AND (rocket~2 || "moon"^3) -\\/ 🚀', method=method) == plain
    passage = (sample / "articles.jsonl").read_text(encoding="utf-8")
    expansion = expand_prompt(index, passage, ExpansionSettings(method))
    assert len(set(expansion.prompt_terms)) > 1024
    assert expansion.terms


@pytest.mark.parametrize(
    ("prompt", "cause"),
    [(" ", "is empty"), ("to be or not 42", "only stop words"), ("zorblax", "is in the index")],
)
def test_a_useless_prompt_is_refused(index, prompt, cause):
    with pytest.raises(PromptError, match=cause):
        new_terms(index, prompt)


def test_the_cache_tells_settings_apart_and_survives_damage(sample_index, tmp_path):
    index = open_index(
        shutil.copytree(sample_index, tmp_path / "index", ignore=shutil.ignore_patterns("store"))
    )
    settings = [ExpansionSettings(terms=5), ExpansionSettings(terms=9), ExpansionSettings("prf", terms=5)]
    expected = [expand_prompt(index, "moon", each) for each in settings]
    for damage in (False, True, False):
        assert [cached_expansion(index, "moon", each) for each in settings] == expected
        entries = list(index.store("expansions").iterdir())
        assert len(entries) == 3
        if damage:
            entries[0].write_text("[1,")


def test_on_real_wikipedia_a_long_prompt_expands_to_its_topic_without_names(shared, tmp_path):
    index = build_index(sorted((shared / "wikipedia").glob("*.parquet"))[:1], tmp_path / "index")
    with (shared / "essays" / "persuade" / "prompts.csv").open(encoding="utf-8", newline="") as file:
        prompt = next(
            row["prompt"] for row in csv.DictReader(file) if row["prompt_id"] == "cell_phones_at_school"
        )
    terms = [term.term for term in expand_prompt(index, prompt, ExpansionSettings()).terms[:40]]
    assert {"phone", "school", "mobile", "student"} <= set(terms)
    assert all(map(is_common_word, terms))
