"""Whole commands on large sets, beside the first release's where `--release FOLDER` holds it.

The folder is one with a checkout of that release in it, named `parella`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from benchmarks.harness import PARELLA, heading, report
from core.corpus.relations import NOUN, OBJECT, SUBJECT, VERB
from core.spaces.registry import load_space

RUNS = 5


def attested(count: int) -> Iterator[tuple[str, str]]:
    """Yield two of some 1,400 verbs, with a subject and an object that the first has taken."""
    space, random = load_space("en-wiki"), np.random.default_rng(0)
    subjects, objects = space.arguments[SUBJECT], space.arguments[OBJECT]
    common = (np.diff(subjects.indptr) > 20) & (np.diff(objects.indptr) > 20)
    verbs = np.flatnonzero(common & (np.array(space.words.tags) == VERB))

    def argument(counts: csr_array, verb: int) -> str:
        cells = slice(*counts.indptr[verb : verb + 2])
        shares = counts.data[cells] / counts.data[cells].sum()
        return space.words.lemmas[int(random.choice(counts.indices[cells], p=shares))]

    for _ in range(count):
        two = random.choice(verbs, 2, replace=False)
        subject, thing = argument(subjects, two[0]), argument(objects, two[0])
        a, b = (f"{subject}@{space.words.lemmas[verb]}@{thing}" for verb in two)
        yield a, b


def frequent(count: int, verbs: int) -> Iterator[tuple[str, str]]:
    """Yield unrelated sentences of the 2,000 commonest nouns and so many of the commonest verbs."""
    words, random = load_space("en-wiki").words, np.random.default_rng(0)
    ranked = [words[row] for row in np.argsort(-words.frequencies)]
    noun, verb = ([word.lemma for word in ranked if word.tag == tag] for tag in (NOUN, VERB))
    for pair in random.integers([2_000, verbs, 2_000], size=(count, 2, 3)):
        a, b = (f"{noun[subject]}@{verb[root]}@{noun[thing]}" for subject, root, thing in pair)
        yield a, b


def written(pairs: Iterable[tuple[str, str]], path: Path) -> Path:
    """Write the pairs of lemmas, with random ratings."""
    table = pd.DataFrame(pairs, columns=["lemmas_a", "lemmas_b"])
    for side in "ab":
        table[f"sentence_{side}"] = table[f"lemmas_{side}"].str.replace("@", " ")
    table["rating"] = np.random.default_rng(0).uniform(1, 7, len(table)).round(2)
    table.to_csv(path, index=False)
    return path


def cost(
    home: Path, release: Path | None, *arguments: str | Path, scored: bool = False
) -> tuple[float, float]:
    """Return the CPU seconds and peak gigabytes of `parella evaluate`.

    Unless the set is `scored` already, no scores are cached.
    """
    for entry in () if scored else home.glob("cache/scores/*"):
        entry.unlink()
    variables = {"PARELLA_HOME": str(home)} | ({"PYTHONPATH": str(release)} if release else {})
    command = [*PARELLA, "evaluate", *map(str, arguments), "--model", "dep:en-wiki"]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, env=os.environ | variables, stdout=quiet, stderr=quiet)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1e6


def two_thousand(what: str, pairs: Path, release: Path | None) -> float:
    """Report on one set of 2,000 pairs, and return its median time."""
    folder, runs, first_uses, old_runs = pairs.parent, [], [], []
    # The machine's speed drifts, so the release takes its turns between ours.
    for _ in range(RUNS):
        runs.append(cost(folder, None, pairs, "--scores", folder / "now.csv"))
        with tempfile.TemporaryDirectory() as home:
            first_uses.append(cost(Path(home), None, pairs, "--scores", folder / "first.csv")[0])
        if release:
            old_runs.append(cost(folder / "old", release, pairs, "--scores", folder / "then.csv"))
    now, memory = np.median(runs, axis=0)
    measured = f"{now:.1f} s ({min(runs)[0]:.1f} to {max(runs)[0]:.1f}), {memory:.2f} GB"
    report(f"2,000 pairs {what}", measured, "5 s", now <= 5)
    first = float(np.median(first_uses))
    report("  on the space's first use", f"{first:.1f} s", "5 s", first <= 5)
    if release:
        then, memory = np.median(old_runs, axis=0)
        report("  the release", f"{then:.0f} s, {then / now:.1f} times, {memory:.2f} GB")
        ours, theirs = (
            pd.read_csv(folder / name).filter(like="dep:") for name in ("now.csv", "then.csv")
        )
        report("  largest difference in a score", f"{(ours - theirs).abs().max().max():.0e}")
    return float(now)


def main(folder: Path, release: Path | None) -> None:
    path, kendall = folder / "pairs.csv", ("--method", "kendall")
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "numba")
    # These two runs compile the loops, and fill the cache of unpacked spaces.
    for compiling in ((), kendall):
        cost(folder, None, written(attested(400), path), "--resamples", "100", *compiling)
    heading("parella evaluate --model dep:en-wiki, in CPU time")
    seconds, memory = cost(folder, None, "starter-en")
    report("starter-en", f"{seconds:.1f} s, {memory:.2f} GB")
    sets: dict[str, Callable[[int], Iterator[tuple[str, str]]]] = {
        "that differ in their verb": attested,
        "of frequent words": partial(frequent, verbs=500),
    }
    for what, pairs in sets.items():
        now = two_thousand(what, written(pairs(2_000), path), release)
        seconds, memory = cost(folder, None, written(pairs(20_000), path))
        met = seconds <= 12 * now and memory < 1.5
        measured = f"{seconds / now:.1f} times, {memory:.2f} GB"
        report("  20,000 such pairs", measured, "12 times, 1.5 GB", met)
    seconds, memory = cost(folder, None, written(frequent(2_000, verbs=2), path))
    measured = f"{seconds:.1f} s, {memory:.2f} GB"
    report("2,000 pairs on the two commonest verbs", measured, "1.5 GB", memory < 1.5)
    tau, _ = cost(folder, None, "bird", *kendall)
    report("Kendall's τ on bird, with the scoring", f"{tau:.1f} s")
    tau, _ = cost(folder, None, "bird", *kendall, scored=True)
    report("  once the set is scored", f"{tau:.1f} s", "5 s", tau <= 5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), parser.parse_args().release)
