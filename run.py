"""Sets Tilewright up in `.venv` and starts it. Needs nothing but Python.

python run.py [ARGS]               the editor, or any `tilewright` command
python run.py test [PYTEST ARGS]   the tests
python run.py check                ruff, mypy and import-linter
"""

import sys

# Even Python 2 must be able to parse this file and give the message, so the work is done in scripts/launcher.py.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "Tilewright needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ". "
        "Install a newer Python and run this with it, for example: python3 run.py"
    )

if __name__ == "__main__":
    from scripts.launcher import main

    sys.exit(main(sys.argv[1:]))
