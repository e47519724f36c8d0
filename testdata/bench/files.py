"""The jobs that start from files. Each run is a whole process, which prints its answer as CSV."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from report import agree, number, print_heads, print_row

HERE = Path(__file__).parent
ENGINES = ("weir", "DuckDB", "Polars")
MEMORY_TARGET = 1.5  # the most that weir's peak should be, over DuckDB's


@dataclass
class Job:
    name: str
    stem: str  # of its .weir and .sql files, and the name of its function in scans.py
    target: float  # DuckDB's time over weir's
    # Where the query leaves the order of some rows open, the answers are first sorted by this many columns.
    keys: int = 0
    peers: str = ""  # the stem of the peers' query, if it is another job's


@dataclass
class Suite:
    name: str  # of its folder of queries, and of its generator
    title: str
    jobs: list
    last_file: str  # that the generator writes
    target: float | None = None  # for the geometric mean


@dataclass
class Usage:
    ms: float
    cpu_ms: float
    peak_mb: float


TPCH = Suite("tpch", "TPC-H", [Job(f"Q{n}", f"q{n:02}", 0.67, keys=int(n == 11)) for n in range(1, 23)], "orders.parquet", 1.2)
LOGS = Suite("logs", "Logs", [
    Job("p95 by route, JSON lines", "p95", 2),
    Job("One trace id, JSON lines", "trace", 2),
    Job("Errors by path, access log", "errors", 1.2),
    Job("Errors by path, access log by Pattern", "pattern", 1, peers="errors"),
], "access.log")


def generate(suite, folder, setting):
    """Makes the suite's files, unless the folder has them."""
    if (folder / suite.last_file).exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    scripts = [(HERE / "generate" / f"{name}.sql").read_text() for name in ("random", suite.name)]
    with tempfile.TemporaryDirectory(dir=folder) as work:
        subprocess.run(["duckdb", "-bail"], input="\n".join([f"set variable {setting};", *scripts]), text=True, cwd=work, check=True)
        for file in sorted(Path(work).iterdir(), key=lambda file: file.name == suite.last_file):
            file.rename(folder / file.name)


def command(args, engine, suite, job):
    name = job.stem if engine == "weir" else job.peers or job.stem
    stem = HERE / suite.name / name
    if engine == "weir":
        pools = [f"--{pool}-workers={args.threads}" for pool in ("compute", "io")]
        return [args.weir, *pools, "-o", "csv", f"{stem}.weir"]
    if engine == "DuckDB":
        query = stem.with_suffix(".sql").read_text()
        return ["duckdb", "-no-init", "-csv", "-nullvalue", "", "-c", f"set threads = {args.threads}; {query}"]
    return [sys.executable, HERE / "scans.py", name]


def execute(args, engine, suite, job, folder):
    """Gives what one run used, and its answer."""
    done = subprocess.run(
        [sys.executable, "-I", "-S", HERE / "usage.py", *command(args, engine, suite, job)], cwd=folder,
        env={**os.environ, "POLARS_MAX_THREADS": str(args.threads)}, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    messages, _, figures = done.stderr.rstrip().rpartition("\n")
    if done.returncode:
        sys.exit(f"{job.name} failed in {engine}: {messages}")
    return Usage(*map(float, figures.split())), done.stdout


def parse(answer):
    """Reads an answer, with dates and times as one type however they are spelled."""
    frame = pl.read_csv(answer.encode(), try_parse_dates=True, infer_schema_length=None)
    return frame.with_columns(pl.selectors.temporal().dt.epoch("us"))


def exact(answer):
    """Reads a TPC-H answer as text, without the quotients, which are floats."""
    quotients = "avg_qty", "avg_price", "avg_disc", "avg_yearly", "mkt_share", "promo_revenue"
    return pl.read_csv(answer.encode(), infer_schema=False).drop(quotients, strict=False)


def measure(args, suite, job, folder):
    """Runs the engines in turn and compares their answers. Gives each one's best times and its highest peak."""
    runs = {engine: [] for engine in args.engines}
    for _ in range(args.runs):
        texts = {}
        for engine in args.engines:
            usage, texts[engine] = execute(args, engine, suite, job, folder)
            runs[engine].append(usage)
        answers = {engine: parse(text) for engine, text in texts.items()}
        first, *others = args.engines
        for other in others:
            if sorted(answers[first].columns) != sorted(answers[other].columns):
                sys.exit(f"{job.name}: {first} gives the columns {answers[first].columns}, and {other} {answers[other].columns}")
            agree(f"{job.name} in {first} and {other}", answers[first], answers[other], job.keys)
        if suite is TPCH and {"weir", "DuckDB"} <= texts.keys():
            agree(f"The digits of {job.name}", exact(texts["weir"]), exact(texts["DuckDB"]), job.keys)
    return {
        engine: Usage(min(u.ms for u in usages), min(u.cpu_ms for u in usages), max(u.peak_mb for u in usages))
        for engine, usages in runs.items()
    }


def geometric_mean(usages):
    return Usage(*(statistics.geometric_mean(getattr(u, figure) for u in usages) for figure in ("ms", "cpu_ms", "peak_mb")))


def print_usages(name, usages, target):
    ratio = goal = memory = ""
    if "weir" in usages and "DuckDB" in usages:
        speed = usages["DuckDB"].ms / usages["weir"].ms
        size = usages["weir"].peak_mb / usages["DuckDB"].peak_mb
        ratio = f"{speed:.2f}×"
        goal = f"{target:g}×" + " missed" * (speed < target)
        memory = f"{size:.2f}×" + " missed" * (size > MEMORY_TARGET)
    times = [number(u.ms) for u in usages.values()]
    cpu = " / ".join(number(u.cpu_ms) for u in usages.values())
    peaks = " / ".join(number(u.peak_mb) for u in usages.values())
    print_row([name, *times, ratio, goal, cpu, peaks, memory])


def run(args, suite, folder, setting):
    """Prints the table of the suite's chosen jobs. The setting tells the generator how much data to make."""
    jobs = [job for job in suite.jobs if re.search(args.only, job.name, re.I)]
    if not jobs:
        return
    generate(suite, folder, setting)
    megabytes = sum(file.stat().st_size for file in folder.iterdir()) / 2**20
    print_heads(f"{suite.title}, from {number(megabytes)} MB of files", ["Job", *args.engines, "Ratio", "Target", "CPU ms", "Peak MB", "Memory"])
    results = []
    for job in jobs:
        results.append(measure(args, suite, job, folder))
        print_usages(job.name, results[-1], job.target)
    if suite.target and len(jobs) > 1:
        means = {engine: geometric_mean([result[engine] for result in results]) for engine in args.engines}
        print_usages("Geometric mean", means, suite.target)
