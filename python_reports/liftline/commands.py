"""The commands that end in a report."""

import json
import re
import shlex
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path

from liftline import progress, workspace
from liftline.chart_library import bundling
from liftline.errors import InputError
from liftline.warehouse.dbt import DbtError, Project


def demo(arguments: Namespace) -> int:
    with tempfile.TemporaryDirectory() as temporary:
        project = workspace.demo_project(Path(temporary))
        _build(project, arguments)
        return _report(project, arguments)


def run(arguments: Namespace) -> int:
    from liftline import files
    from liftline.warehouse.connection import build_options

    file: Path = arguments.file
    if file.suffix.lower() in (".csv", ".tsv", ".gz", ".parquet"):
        raise InputError(f"{file} is data, and `liftline run` takes a declaration. `liftline init` drafts one from it.")
    options = build_options(arguments.memory_limit)
    directory = file.absolute().parent / ".liftline" / file.stem
    progress.say(f"Reading the files named in {file}")
    sections = files.load(file, directory / workspace.DATABASE)
    if arguments.as_of:
        sections["as_of"] = arguments.as_of.isoformat()
    tables = {files.SOURCE: files.relation_names(sections)}
    project = workspace.files_project(directory, sections, tables, options)
    if arguments.delete_archive:
        name = json.dumps({"name": arguments.delete_archive})
        project.run(["run-operation", "liftline.delete_archive", "--args", name, "--no-write-json"])
    try:
        _build(project, arguments, *(["--full-refresh"] if arguments.full_refresh else []))
    except DbtError as error:
        if arguments.memory_limit and "Out of Memory Error" in str(error):
            raise InputError(f"The build needs more than {arguments.memory_limit}. Raise --memory-limit.") from None
        raise InputError(files.explain_failure(file, directory / workspace.DATABASE, str(error)) or error) from None
    try:
        return _report(project, arguments, files.written_paths(file))
    except InputError as error:
        # The package knows which expression fails on a row. Trying it here also gives the value at fault.
        messages = [
            ("fails on a row" in message and files.explain_failure(file, directory / workspace.DATABASE, message))
            or message
            for message in str(error).split("\n")
        ]
        raise InputError("\n".join(messages)) from None


def report(arguments: Namespace) -> int:
    bundling()
    project = Project(arguments.project_dir, arguments.profiles_dir, arguments.target, arguments.dbt)
    return _report(project, arguments)


def _build(project: Project, arguments: Namespace, *flags: str) -> None:
    if arguments.mlflow:
        import_module("liftline.exports.tracking").require_mlflow()
    progress.say("Building the tables")
    with _warming_up():
        project.run(["run", "--no-write-json", *flags], progress.follow_dbt)


@contextmanager
def _warming_up() -> Iterator[None]:
    """Imports and the chart library take seconds, and dbt uses only one core while it starts."""
    with ThreadPoolExecutor(1) as background:
        background.submit(import_module, "liftline.reporting")
        background.submit(import_module, "scipy.stats")
        background.submit(bundling)
        yield


def _report(project: Project, arguments: Namespace, paths: dict[str, str] | None = None) -> int:
    from liftline.warehouse.profile import local_database
    from liftline.warehouse.read import read_aggregates

    progress.say("Reading the aggregates")
    with nullcontext() if local_database(project) else _warming_up():
        aggregates = read_aggregates(project)

    from liftline.reporting import FAILED_ON, make_report, reaches

    study = make_report(
        project, aggregates, arguments.out, paths=paths, write_back=arguments.write_back, mlflow=arguments.mlflow
    )
    messages = "\n".join(problem.message for problem in study.problems)
    if messages and paths is not None:
        raise InputError(_in_terms_of_files(messages, paths))
    if messages:
        progress.say(messages)
    return FAILED_ON if arguments.fail_on and reaches(study, arguments.fail_on) else 0


def _in_terms_of_files(message: str, paths: dict[str, str]) -> str:
    for source, path in paths.items():
        message = message.replace(f"`{source}`", f"`{path}`")
    message = re.sub(r"run `dbt run-operation liftline.delete_archive --args ('.*')`", _as_delete_option, message)
    return message.replace("liftline__", "")


def _as_delete_option(command: re.Match[str]) -> str:
    (arguments,) = shlex.split(command[1])
    return f"run again with `--delete-archive {shlex.quote(json.loads(arguments)['name'])}`"
