"""Making the stored campaign equal to what its sources hold today."""

import typer

from monitor.cli.options import RULES_FILE, RulesFile, settings_in_force

app = typer.Typer()


@app.command()
def reload(rules_file: RulesFile = RULES_FILE) -> None:
    """Read the sources afresh at the next run. What they have lost stops counting."""
    from monitor.store.database import open_store
    from monitor.store.memos import remember
    from monitor.store.rereading import RELOAD

    with open_store(settings_in_force(rules_file).database) as database:
        remember(database, RELOAD, True)
    print(
        "The next run in which every source can be read will start afresh.\n"
        "Ratings that no source holds will move to the table `withdrawn`. Alerts and notes stay."
    )
