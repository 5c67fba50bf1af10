"""The GPU path beside timm, with random weights and generated photos: `python benchmarks/gpu.py [CASE ...]`.

Every contender has a process of its own. They all compile at once, and then they are timed one at a time.
"""

import argparse
import json
import multiprocessing
import os
import statistics
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

import timm
import torch
import triton
from filelock import FileLock
from gpu_cases import CASES, PEERS, write_photos

ROUNDS = 7
SECONDS_A_ROUND = 0.1
SECONDS_OF_DESCENT = 100


def measure(step):
    """The median, over several rounds, of the milliseconds that a step takes. A long step is run only twice."""

    def seconds(count):
        torch.cuda.synchronize()
        began = time.perf_counter()
        for _ in range(count):
            step()
        torch.cuda.synchronize()
        return (time.perf_counter() - began) / count

    once = seconds(1)
    if once > 1:
        return 1000 * min(once, seconds(1))
    return 1000 * statistics.median(seconds(max(round(SECONDS_A_ROUND / once), 3)) for _ in range(ROUNDS))


def share_the_autotuner(lock):
    """The compiler picks its kernels by timing them. Here the processes take turns at that, and keep the turns short.

    Its last stage, coordinate descent, compiles on one core and could outlast the whole run. It is given
    SECONDS_OF_DESCENT, and the facts that are returned say how many it took.
    """
    from torch._inductor.runtime.benchmarking import benchmarker
    from torch._inductor.runtime.triton_heuristics import CachingAutotuner

    descend, facts = CachingAutotuner.coordinate_descent_tuning, Counter()

    def time_alone(kernel, *_, **__):
        kernel()
        with lock.acquire(poll_interval=0.002):
            return triton.testing.do_bench(kernel, warmup=1, rep=4, return_mode="min")

    def descend_in_time(autotuner, launcher, *arguments, **options):
        if facts["seconds of descent"] > SECONDS_OF_DESCENT:
            return launcher
        began = time.time()
        launcher = descend(autotuner, launcher, *arguments, **options)
        facts["seconds of descent"] += time.time() - began
        return launcher

    benchmarker.benchmark_gpu, CachingAutotuner.coordinate_descent_tuning = time_alone, descend_in_time
    return facts


def contend(case, contender, folder, pipe):
    lock = FileLock(Path(tempfile.gettempdir(), "vitrail-gpu.lock"))
    tuning = share_the_autotuner(lock)
    multiprocessing.set_start_method(None, force=True)  # a DataLoader starts its workers as it usually does
    try:
        began = time.time()
        step, facts = CASES[case].contenders[contender](folder)
        if PEERS.get(contender):
            step()
        torch.cuda.reset_peak_memory_stats()
        for _ in range(3 * (case != "files")):  # CUDA graphs are recorded in these, and memory peaks
            with lock:
                step()
                torch.cuda.synchronize()
                torch.cuda.empty_cache()
        facts |= {"GB": torch.cuda.max_memory_allocated() / 1e9, "seconds to prepare": time.time() - began}
        pipe.send("ready")
        pipe.recv()
        with lock:
            pipe.send(facts | dict(tuning) | {"ms": measure(step)})
    except Exception:
        pipe.send({"failed": traceback.format_exc()})


def run(cases, seconds):
    context, deadline, running = multiprocessing.get_context("spawn"), time.time() + seconds, {}
    with tempfile.TemporaryDirectory() as folder:
        if "files" in cases:
            write_photos(Path(folder))
        for case in cases:
            for contender in CASES[case].contenders:
                pipe, theirs = context.Pipe()
                process = context.Process(target=contend, args=(case, contender, Path(folder), theirs))
                process.start()
                theirs.close()
                running[case, contender] = process, pipe
        results = {key: receive(pipe, deadline - time.time()) for key, (_, pipe) in running.items()}
        for key, (process, _) in running.items():
            if results[key] != "ready":
                process.kill()
        for (case, contender), (process, pipe) in running.items():
            if results[case, contender] == "ready":
                pipe.send("go")
                results[case, contender] = receive(pipe, 60)
            print(json.dumps({"case": case, "contender": contender, **results[case, contender]}), flush=True)
            process.kill()
    return results


def receive(pipe, seconds):
    try:
        return pipe.recv() if pipe.poll(max(seconds, 0)) else {"failed": "out of time"}
    except EOFError:
        return {"failed": "its process died"}


def report(cases, results):
    versions = ", ".join(f"{library.__name__} {library.__version__}" for library in (torch, triton, timm))
    print(f"\n{torch.cuda.get_device_name()}, {os.cpu_count()} cores, {versions}. Milliseconds a step.")
    print("The speed-up is over the fastest peer that finished.\n")
    print(f"| case | {' | '.join(PEERS)} | vitrail | speed-up | target |", "|---" * (len(PEERS) + 4) + "|", sep="\n")
    for case in cases:
        rows = [*(results.get((CASES[case].peers_of or case, peer), {}) for peer in PEERS), results[case, "vitrail"]]
        cells = [f"{row['ms']:.2f}" if "ms" in row else "unfinished" if row else "" for row in rows]
        theirs = [row["ms"] for row in rows[:-1] if "ms" in row]
        gain = f"{min(theirs) / rows[-1]['ms']:.2f}x" if theirs and "ms" in rows[-1] else ""
        print("|", " | ".join([CASES[case].title, *cells, gain, f"{CASES[case].target}x"]), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; all by default")
    parser.add_argument("--seconds", type=float, default=490, help="the time allowed for compiling")
    options = parser.parse_args()
    chosen = options.cases or list(CASES)
    measured = run(chosen, options.seconds)
    report(chosen, measured)
    raise SystemExit(any("failed" in result for result in measured.values()))
