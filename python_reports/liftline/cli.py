"""The `liftline` command. It imports nothing heavy until a command runs."""

import atexit
import gc
import io
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from liftline import commands, power_command
from liftline.errors import InputError


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a narrow console must not fail a finished report
    gc.set_threshold(100_000)  # the default sweeps the imported libraries again and again
    atexit.register(gc.freeze)  # and once more on the way out
    arguments = _parser().parse_args(words)
    try:
        return arguments.command(arguments) or 0
    except InputError as error:
        print(f"liftline: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="liftline",
        description="A/B-test analysis and targeting-model monitoring in your own warehouse.",
        epilog="Exit status: 0 success, 2 a fault in the input, 3 a --fail-on condition.",
    )
    parser.set_defaults(write_back=False)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, summary: str, command: object) -> ArgumentParser:
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        subparser.set_defaults(command=command)
        return subparser

    _add_report_options(add("demo", "build the demo and render its reports", commands.demo))

    init = add("init", "write a starter declaration for some files, or for a dbt project", _init)
    init.add_argument("files", nargs="*", type=Path, metavar="FILE", help="CSV or Parquet files")
    init.add_argument("--project-dir", type=Path, metavar="D", help="the dbt project, if no files are given")
    init.add_argument("--out", type=Path, default=Path("liftline.yml"), help="default: %(default)s")

    run = add("run", "analyse CSV or Parquet files, with no dbt project", commands.run)
    run.add_argument("file", type=Path, metavar="FILE.yml", help="the declarations")
    run.add_argument("--as-of", type=_day, metavar="DATE", help="read only data before this day")
    run.add_argument("--full-refresh", action="store_true", help="rebuild the tables from nothing")
    run.add_argument("--delete-archive", metavar="NAME", help="first give up this experiment's archived results")
    run.add_argument("--memory-limit", metavar="SIZE", help="such as 4GB; past it, DuckDB spills to disk")
    _add_report_options(run)

    report = add("report", "report on the tables that `dbt build` left", commands.report)
    report.add_argument("--project-dir", type=Path, default=Path(), metavar="D", help="default: this folder")
    report.add_argument("--profiles-dir", type=Path, metavar="D", help="default: as for dbt")
    report.add_argument("--target", metavar="T", help="default: as for dbt")
    report.add_argument("--dbt", metavar="PATH", help="the dbt executable; default: the one on PATH")
    report.add_argument("--write-back", action="store_true", help="also load the results into the warehouse")
    _add_report_options(report)

    power_command.add_arguments(add("power", "find a sample size, a detectable effect or the power", power_command.run))
    return parser


def _add_report_options(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=_folder, default="liftline-report", metavar="DIR", help="default: %(default)s")
    parser.add_argument("--mlflow", metavar="URI", help="also log the run to MLflow, as in sqlite:///mlflow.db")
    parser.add_argument(
        "--fail-on",
        choices=["invalid", "do_not_ship", "warn"],
        help="exit with 3 on this, or on any listed before it; do_not_ship includes pause",
    )


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"`{text}` is not a date such as 2026-03-15") from None


def _folder(text: str) -> Path:
    """Refused now, and not after a long build."""
    if Path(text).is_file():
        raise ArgumentTypeError(f"{text} is a file; name a folder")
    return Path(text)


def _init(arguments: Namespace) -> None:
    from liftline.starter import write_starter

    path = write_starter(arguments.files, arguments.project_dir, arguments.out)
    then = f"liftline run {path}" if arguments.files else "paste it into dbt_project.yml"
    print(f"Wrote {path}. Check its guesses, then: {then}")
