"""How soon `onprompt serve` answers, and whether it stays right and level under many clients.

Every request carries another essay, so the encoder's cache of sentences does not flatter it.
"""

import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice, takewhile
from pathlib import Path

import httpx
import numpy as np
import psutil

from benchmarks.page import INDEX, ROOT, SHARED, publish, table
from benchmarks.processes import ONPROMPT
from onprompt.essay import Essay
from onprompt.output.tables import write_table
from onprompt.reading import read_essays, read_prompts

SETS = ("ellipse", "persuade", "asap2")
WORDS = 300
TIMED = 50
CLIENTS = 16
SECONDS = 60
# Enough to fill the encoder's cache of sentences, which has a fixed size.
SETTLING = 700
MB = 1e6


@dataclass(frozen=True)
class Answer:
    """`scores` is None for an error."""

    essay: Essay
    seconds: float
    scores: dict[str, object] | None


def _essays() -> list[Essay]:
    """Learners' essays, cut to the same number of words, each with its prompt."""
    opening = re.compile(rf"\s*(?:\S+\s+){{{WORDS - 1}}}\S+").match
    essays = []
    for name in SETS:
        prompts = read_prompts(SHARED / "essays" / name / "prompts.csv")
        for each in read_essays([SHARED / "essays" / name / "essays.csv"]):
            if cut := opening(each.text):
                essays.append(Essay(f"{name} {each.essay_id}", cut[0], prompt=prompts[each.prompt_id]))
    random.Random(0).shuffle(essays)
    return essays


@contextmanager
def _serving() -> Iterator[tuple[httpx.Client, psutil.Process]]:
    command = [*ONPROMPT, "serve", "--port", "0", "--index", str(INDEX), "--require-encoder"]
    environment = os.environ | {"ONPROMPT_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT, env=environment) as server:
        try:
            said = "".join(takewhile(lambda line: "Ctrl-C" not in line, server.stderr or ()))
            if not (url := re.search(r"http://[\d.:]+", said)):
                raise RuntimeError(f"The server did not start:\n{said}")
            with httpx.Client(base_url=url[0], timeout=60, trust_env=False) as client:
                yield client, psutil.Process(server.pid)
        finally:
            server.terminate()


def _timed(client: httpx.Client, path: str, body: object) -> tuple[float, httpx.Response]:
    start = time.perf_counter()
    response = client.post(path, json=body).raise_for_status()
    return time.perf_counter() - start, response


def _score(client: httpx.Client, essay: Essay) -> Answer:
    sent = [{"essay_id": essay.essay_id, "text": essay.text}]
    try:
        seconds, response = _timed(
            client, "/api/score", {"prompt": essay.prompt, "essays": sent, "feedback": True}
        )
    except httpx.HTTPError:
        return Answer(essay, float("nan"), None)
    return Answer(essay, seconds, response.json()["essays"][0])


def _crowd(
    client: httpx.Client, essays: Iterator[Essay], process: psutil.Process
) -> tuple[list[Answer], list[int]]:
    """The answers, and the server's resident memory in each second."""
    end = time.monotonic() + SECONDS

    def keep_asking() -> list[Answer]:
        return [_score(client, essay) for essay in takewhile(lambda _: time.monotonic() < end, essays)]

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(keep_asking) for _ in range(CLIENTS)]
        memory = []
        while time.monotonic() < end:
            memory.append(process.memory_info().rss)
            time.sleep(1)
    return [answer for each in clients for answer in each.result()], memory


def _wrong(answers: Sequence[Answer]) -> int:
    """How many differ from the command line's row in any column that both have."""
    essays = {answer.essay.essay_id: answer.essay for answer in answers}
    with tempfile.TemporaryDirectory() as scratch:
        given, scores = Path(scratch, "essays.jsonl"), Path(scratch, "scores.jsonl")
        write_table(
            given, ("essay_id", "text", "prompt"), ((e.essay_id, e.text, e.prompt) for e in essays.values())
        )
        subprocess.run([*ONPROMPT, "score", given, "--index", INDEX, "-o", scores], check=True, cwd=ROOT)
        rows = {row["essay_id"]: row for row in map(json.loads, scores.read_bytes().splitlines())}
    wrong = 0
    for answer in answers:
        row = rows[answer.essay.essay_id]
        # A near-duplicate of another request's essay is known only to the command line, which has both.
        unshared = {"student", "prompt_id", *(("flags", "message") * ("near_duplicate" in row["flags"]))}
        if scored := answer.scores:
            wrong += any(scored[name] != row[name] for name in row.keys() - unshared)
    return wrong


def _times(name: str, seconds: Sequence[float]) -> list[str]:
    return [
        name,
        f"{len(seconds):,}",
        *(f"{1000 * each:,.0f}" for each in np.nanquantile(seconds, (0.5, 0.95, 1))),
    ]


def main() -> None:
    pool = _essays()
    essays = cycle(pool)
    with _serving() as (client, process):
        prompts = dict.fromkeys(essay.prompt for essay in pool)
        cold = [_timed(client, "/api/expand", {"prompt": prompt})[0] for prompt in prompts]
        alone = [_score(client, essay) for essay in islice(essays, TIMED)]
        drafts = [{"prompt": essay.prompt, "text": essay.text} for essay in islice(essays, TIMED)]
        written = [_timed(client, "/page/draft", draft)[0] for draft in drafts]
        at_start = process.memory_info().rss
        with ThreadPoolExecutor(CLIENTS) as clients:
            settling = list(clients.map(lambda essay: _score(client, essay), islice(essays, SETTLING)))
        crowd, memory = _crowd(client, essays, process)
    times = [
        _times("A new prompt, `/api/expand`", cold),
        _times("One client, `/api/score` with feedback", [each.seconds for each in alone]),
        _times("One client, the writer's page", written),
        _times(
            f"{CLIENTS} clients for {SECONDS} s, `/api/score` with feedback", [each.seconds for each in crowd]
        ),
    ]
    errors = sum(answer.scores is None for answer in [*alone, *settling, *crowd])
    first, middle, last = (f"{size / MB:,.0f}" for size in (memory[0], memory[len(memory) // 2], memory[-1]))
    publish(
        "server",
        f"""## Server

`make bench ONLY=server`. Each request has the next of {len(pool):,} essays, cut to {WORDS} words, from
{", ".join(f"`{name}`" for name in SETS)}.
The encoder is on, and the clients share the server's cores. The target for one client is 200 ms.

{table(("Requests", "Number", "Median, ms", "95th percentile, ms", "Slowest, ms"), times)}

| Under {CLIENTS} clients | |
| --- | --- |
| Essays a second | {len(crowd) / SECONDS:.1f} |
| Errors | {errors} |
| Answers that differ from `onprompt score` | {_wrong([*alone, *crowd])} |
| Resident memory before {SETTLING} essays that fill the caches, MB | {at_start / MB:,.0f} |
| Then at the start, middle and end of the {SECONDS} s, MB | {first}, {middle}, {last} |
""",
    )


if __name__ == "__main__":
    main()
