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
TABLE_3_PROMPT = "Feminists have done more harm to the cause of women than good."
TABLE_3_METHODS = (*VECTOR_METHODS, "prf", "robust")


def train(method: str) -> None:
    """In a process of its own, so that the peak memory recorded is this method's."""
    command = ["train", "vectors", "--method", method, "--index", str(page.INDEX)]
    subprocess.run([sys.executable, str(page.ROOT / "cli.py"), *command], check=True)


def _row(index: Index, method: str) -> list[str]:
    terms = expand_prompt(index, TABLE_3_PROMPT, ExpansionSettings(method=method)).terms
    heaviest = ", ".join([term.term for term in terms if not term.in_prompt][:6])
    if method not in VECTOR_METHODS:
        return [f"`{method}`", "", "", "", "", heaviest]
    pairs = read_word_pairs(page.SHARED / "wordsim" / "MEN_dataset_lemma_form_full")
    men, cost = evaluate_word_pairs(load_vectors(index, method), pairs), read_manifest(index, method).cost
    return [
        f"`{method}`",
        f"{men.spearman:.3f} ({men.coverage:.0%})",
        f"{PAPER[method]:.3f}",
        f"{cost.cpu_seconds / 60:.1f}",
        f"{cost.peak_bytes / 1e9:.1f}" if cost.peak_bytes else "unknown",
        heaviest,
    ]


def main(retrain: Sequence[str] = ()) -> None:
    index = open_index(page.INDEX)
    for method in VECTOR_METHODS:
        if method in retrain or method not in trained_methods(index):
            train(method)
    header = ["Method", "MEN", "In the paper", "Training, CPU minutes", "GB", "Heaviest new terms"]
    page.publish(
        "vectors",
        f"""## Word vectors

`make bench ONLY=vectors`, on {index.manifest.documents:,} articles where the paper had 4.4 million. MEN is
Spearman's correlation with people's ratings of word pairs (Bruni, Tran and Baroni 2014), with the share of
its 3,000 pairs that have vectors. The settings that the paper leaves open were chosen with MEN in view. The
terms are for a prompt of the paper's Table 3: "{TABLE_3_PROMPT}"

{page.table(header, (_row(index, method) for method in TABLE_3_METHODS))}
""",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--retrain", nargs="+", default=[], choices=VECTOR_METHODS)
    main(parser.parse_args().retrain)
