"""The loop around an alert: anchors, calibrate, note and export."""

import typer

from monitor.cli.loop import anchors, calibrate, export, note

app = typer.Typer()
for command in (anchors.anchors, calibrate.calibrate, note.note, export.export):
    app.command()(command)
