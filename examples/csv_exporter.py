"""Exports objects as a table for a spreadsheet, from File > Export and from the command line.

tilewright export CACHE -o objects.csv --at 12850 --plugin examples/csv_exporter.py
"""

import csv

from tilewright.engine import Format, Option


def as_text(name):
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@", "\t", "\r")) else name


def write(job):
    rows = job.rows()  # a numpy table of the chosen objects
    columns = [name for name in rows.dtype.names if name != "handle"]
    with job.path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, delimiter={"comma": ",", "semicolon": ";", "tab": "\t"}[job.options["separator"]])
        table.writerow(["name", *columns])
        for number, values in enumerate(sorted(rows[columns].tolist())):
            table.writerow([as_text(job.world.name_of(values[0])), *values])
            if number % 1000 == 0:
                job.progress(number / len(rows))  # where the window draws, and Cancel stops it
    return {"objects": len(rows)}


def register(app):
    separator = Option("separator", "comma", "What goes between columns", choices=("comma", "semicolon", "tab"))
    app.add_format(Format("csv", "Objects as a table", [".csv"], write=write, write_options=[separator]))
