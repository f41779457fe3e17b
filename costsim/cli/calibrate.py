"""The `calibrate` command."""

from pathlib import Path

import click

from costsim.cli.options import check_destination


@click.command()
@click.option("-o", "--output", metavar="MODEL.yaml", required=True, help="The model to write.")
@click.option("--counters", metavar="FILE", help="Fit to measurements that calibrate saved, in place of this host's.")
@click.option("--base", metavar="MODEL", help="Gives what is not fitted.  [default: by the CPU's maker]")
def calibrate(output: str, counters: str | None, base: str | None) -> None:
    """Make a model of this computer. The measurements are saved beside it, as MODEL.counters.json."""
    from costsim.machine.load import load_machine
    from costsim.native import calibration
    from costsim.report.terminal import open_console, print_table, say

    check_destination(output, [counters, base])
    template = load_machine(base) if base else None
    with open_console(stderr=True).status("") as status:
        if counters:
            readings = calibration.read_readings(counters)
        else:
            readings = calibration.take_readings(status.update)
            readings.save(Path(output).with_suffix(".counters.json"))
        result = calibration.calibrate(readings, template, status.update)
    result.save(output)
    console = open_console()
    print_table(
        console, ["benchmark", "residual"], [[name, f"{error:+.1%}"] for name, error in result.residuals.items()]
    )
    say(console, f"Wrote {output}, a model of {readings.cpu}. Use it with --machine.")
