"""`costsim machines`."""

import click

from costsim.cli.options import set_option


@click.command()
@click.argument("model", required=False)
@set_option
def machines(model: str | None, overrides: dict[str, str]) -> None:
    """List the machine models, or print one in full.

    MODEL is a name or a YAML file. What is printed is itself a model file.
    """
    from costsim.machine.describe import to_yaml
    from costsim.machine.load import load_model, machine_names

    if model is not None:
        click.echo(to_yaml(load_model(model, overrides)).encode(), nl=False)
    elif overrides:
        raise click.UsageError("--set needs a MODEL")
    else:
        for name in machine_names():
            click.echo(f"{name:<17}{load_model(name).description}")
