"""The four kinds of word vector: agreement with MEN, the cost of training, and the paper's Table 3."""

import argparse
import subprocess
import sys
from collections.abc import Sequence

from benchmarks import page
from indexes.store.index import Index, open_index
from indexes.vectors.manifest import read_manifest, trained_methods
from indexes.vectors.storage import load_vectors
from onprompt.evaluation.word_pairs import evaluate_word_pairs, read_word_pairs
from prf.expand import expand_prompt
from prf.expansion import VECTOR_METHODS, ExpansionSettings

PAPER = {"ds": 0.732, "ri": 0.432, "cbow": 0.737, "skip": 0.764}
TARGETS = {"ds": 0.65, "ri": 0.40, "cbow": 0.70, "skip": 0.72}
# For the two counting methods.
MOST_SECONDS, MOST_BYTES = 300, 6e9
TABLE_3_PROMPTS = (
    "Most University degrees are theoretical and do not prepare us for the real life. "
    "Do you agree or disagree?",
    "Feminists have done more harm to the cause of women than good.",
)
TABLE_3_METHODS = (*VECTOR_METHODS, "prf", "robust")


def train(method: str) -> None:
    """In a process of its own, so that the peak memory recorded is this method's."""
    command = ["train", "vectors", "--method", method, "--index", str(page.INDEX)]
    subprocess.run([sys.executable, str(page.ROOT / "cli.py"), *command], check=True)


def men_table(index: Index) -> str:
    forms = [
        read_word_pairs(page.SHARED / "wordsim" / f"MEN_dataset_{form}_form_full")
        for form in ("lemma", "natural")
    ]
    rows = []
    for method in VECTOR_METHODS:
        lemma, natural = (evaluate_word_pairs(load_vectors(index, method), pairs) for pairs in forms)
        met = min(lemma.spearman, natural.spearman) >= TARGETS[method]
        rows.append(
            [
                f"`{method}`",
                *(f"{form.spearman:.3f} ({form.coverage:.1%})" for form in (lemma, natural)),
                f"{PAPER[method]:.3f}",
                f"{TARGETS[method]:.2f}, {'met' if met else 'missed'}",
            ]
        )
    return page.table(["Method", "Lemma form", "Natural form", "The paper", "Target"], rows)


def cost_table(index: Index) -> str:
    rows = []
    for method in VECTOR_METHODS:
        manifest = read_manifest(index, method)
        cost, verdict = manifest.cost, "none"
        if method in ("ds", "ri") and cost.peak_bytes:
            met = cost.seconds <= MOST_SECONDS and cost.peak_bytes <= MOST_BYTES
            verdict = f"{MOST_SECONDS} s and {MOST_BYTES / 1e9:.0f} GB, {'met' if met else 'missed'}"
        settings = [
            f"{name} {value}"
            for name, value in manifest.settings.items()
            if name not in ("skip_gram", "seed", "workers")
        ]
        rows.append(
            [
                f"`{method}`",
                f"{manifest.terms:,}",
                f"{cost.seconds:,.0f} s",
                f"{cost.cpu_seconds:,.0f} s",
                f"{cost.peak_bytes / 1e9:.2f} GB" if cost.peak_bytes else "unknown",
                verdict,
                ", ".join(settings),
            ]
        )
    return page.table(["Method", "Terms", "Wall time", "CPU time", "Peak memory", "Target", "Settings"], rows)


def table_3(index: Index, prompt: str) -> str:
    columns = []
    for method in TABLE_3_METHODS:
        terms = expand_prompt(index, prompt, ExpansionSettings(method=method)).terms
        columns.append([f"{term.term} {term.weight:.2f}" for term in terms if not term.in_prompt][:10])
    header = [f"`{method}`" for method in TABLE_3_METHODS]
    return f"> {prompt}\n\n{page.table(header, zip(*columns, strict=True))}"


def main(retrain: Sequence[str] = ()) -> None:
    index = open_index(page.INDEX)
    for method in VECTOR_METHODS:
        if method in retrain or method not in trained_methods(index):
            train(method)
    sections = [
        "## Word vectors",
        "`python -m benchmarks.vectors` trains the vectors that the benchmark index lacks, with the default "
        "settings; `--retrain ds ri` trains the named ones again. The index has "
        f"{index.manifest.documents:,} articles and {index.manifest.tokens:,} tokens. The paper used 4.4 "
        "million articles.",
        "Spearman's correlation with people's ratings of the 3,000 MEN word pairs (Bruni, Tran and Baroni "
        "2014), over the pairs that have vectors for both words. Their share is in brackets. The settings "
        "that the paper leaves open were chosen with MEN in view, so it is not a held-out test.",
        men_table(index),
        "Training, as recorded when it ran. Where wall time is above CPU time, other work shared the cores.",
        cost_table(index),
        "### The paper's Table 3",
        "The ten heaviest expansion terms that are not in the prompt, with their weights.",
        *(table_3(index, prompt) for prompt in TABLE_3_PROMPTS),
    ]
    page.publish("vectors", "\n\n".join(sections))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--retrain", nargs="+", default=[], choices=VECTOR_METHODS)
    main(parser.parse_args().retrain)
