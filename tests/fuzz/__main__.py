"""What `scripts/fuzz` runs: each target under atheris, in a process of its own."""

import multiprocessing
import sys
from pathlib import Path

import atheris
import click

with atheris.instrument_imports(include=["rushdeck"]):
    from tests.fuzz.targets import TARGETS

FINDINGS = Path(".fuzz")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seconds", default=60, show_default=True, type=click.IntRange(min=1), help="Each.")
@click.option("--repeat", type=click.File("rb"), help="Run only this input, such as a saved crash.")
def main(names, seconds, repeat):
    """Fuzz the named parsers, or all. Inputs worth keeping and crashes are saved in .fuzz/."""
    if repeat:
        data = repeat.read()
        for name in names or TARGETS:
            TARGETS[name].run(data)
    else:
        failed = [name for name in names or TARGETS if _fails(name, seconds)]
        sys.exit(f"Faults in: {', '.join(failed)}" if failed else 0)


def _fails(name, seconds):
    """Forked, because instrumenting the code again would take seconds."""
    process = multiprocessing.get_context("fork").Process(target=_fuzz, args=(name, seconds))
    process.start()
    process.join()
    return process.exitcode != 0


def _fuzz(name, seconds):
    """libFuzzer ends the process."""
    run, samples = TARGETS[name]
    corpus = FINDINGS / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(samples):
        (corpus / f"sample-{number}").write_bytes(sample)
    print(f"Fuzzing {name} for {seconds} s", flush=True)
    options = [f"-max_total_time={seconds}", "-max_len=8192", "-timeout=10", "-verbosity=0"]
    options += ["-print_final_stats=1", "-print_funcs=0", f"-artifact_prefix={corpus}-"]
    atheris.Setup([name, str(corpus), *options], run)
    atheris.Fuzz()


main(prog_name="scripts/fuzz")
