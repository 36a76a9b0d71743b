"""`make bench`: regenerate docs/results.md, or the sections named. Timings need a quiet machine."""

import argparse
import subprocess
import sys

from benchmarks.page import INDEX, ROOT, SHARED
from benchmarks.processes import ONPROMPT

# The first two train what later ones compare.
BENCHMARKS = (
    "vectors",
    "sentence_models",
    "human",
    "drift",
    "off_topic",
    "expanders",
    "ablation",
    "flags",
    "suggestions",
    "calibration",
    "fairness",
    "adherence",
    "sentences",
    "holistic",
    "task",
    "task_speed",
    "speed",
    "streaming",
    "server",
    "indexing",
    "scale",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ONLY=", description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"There is no benchmark {min(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    if not (SHARED / "essays").is_dir():
        parser.error(f"{SHARED} has no essays. Set SHARED to the folder that docs/results.md describes.")
    if not (INDEX / "manifest.json").exists():
        subprocess.run([*ONPROMPT, "index", SHARED / "wikipedia", "--index", INDEX], check=True)
    for name in names:
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True, cwd=ROOT)


if __name__ == "__main__":
    main()
