"""Thin commands over the Python API. Each imports what it needs when it runs, so that `--help` is quick."""

import gc
import os
import sys
from typing import Any

import click

from costsim.cli import automata, calibrate, data, experiments, gate, machines, measure, mine, replay, report
from costsim.errors import CostsimError

BAD_INPUT, INTERNAL_ERROR, INTERRUPTED, CLOSED_PIPE = 2, 70, 130, 141


class _Commands(click.Group):
    """Turns every failure into one message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (KeyboardInterrupt, click.Abort):
            status, message = INTERRUPTED, "Interrupted."
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush fails too
            ctx.exit(CLOSED_PIPE)
        except Exception as error:
            if os.environ.get("COSTSIM_DEBUG"):
                raise
            status, message = _explain(error)
        from costsim.report.terminal import printable

        click.echo(printable(message), err=True)
        ctx.exit(status)


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, CostsimError):
        return BAD_INPUT, f"Error: {error}"
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return BAD_INPUT, f"Error: {place}{error.strerror or error}"
    if isinstance(error, MemoryError):
        return BAD_INPUT, "Error: out of memory; use less data or a higher support"
    return INTERNAL_ERROR, f"Internal error: {type(error).__name__}: {error}\nCOSTSIM_DEBUG=1 shows where."


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="costsim")
def main() -> None:
    """Run array algorithms written in plain Python on simulated CPUs, and see why one is faster."""
    gc.set_threshold(100_000)  # importing and rewriting make many objects and little garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin beside ours
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")


for _command in (
    experiments.run,
    experiments.sweep,
    experiments.bench,
    experiments.demo,
    measure.measure,
    replay.replay,
    report.report,
    gate.diff,
    gate.check,
    mine.mine,
    mine.miners,
    machines.machines,
    calibrate.calibrate,
    automata.automata,
    data.generate,
    data.datasets,
):
    main.add_command(_command)
