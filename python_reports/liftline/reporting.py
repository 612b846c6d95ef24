"""From a built warehouse to a published report."""

import json
from itertools import chain
from pathlib import Path

from threadpoolctl import threadpool_limits

from liftline import progress, terminal
from liftline.analysis.study import Study, analyse
from liftline.exports import write_back as warehouse_tables
from liftline.exports.files import data_files
from liftline.exports.folder import publish
from liftline.exports.lists import result_lists
from liftline.exports.tracking import flat_metrics, log_to_mlflow
from liftline.report import render_pages
from liftline.warehouse.aggregates import Aggregates
from liftline.warehouse.dbt import Project

FAILED_ON = 3


def make_report(
    project: Project,
    aggregates: Aggregates,
    out: Path,
    *,
    paths: dict[str, str] | None = None,
    write_back: bool = False,
    mlflow: str | None = None,
) -> Study:
    """`paths` are the files behind the sources of `liftline run`."""
    progress.say("Running the tests and drawing the pages")
    with threadpool_limits(1):  # on matrices this small, more threads only spin
        study = analyse(aggregates)
    lists = result_lists(study)
    metrics = flat_metrics(study, lists)
    files = data_files(study.as_of, lists) | {"metrics.json": json.dumps(metrics, indent=2) + "\n"}
    publish(chain(render_pages(study, paths), files.items()), out)
    if mlflow:
        progress.say(f"Logged to MLflow as run {log_to_mlflow(mlflow, study, aggregates, metrics, out)}")
    if write_back:
        progress.say("Writing the results to the warehouse")
        schema = warehouse_tables.write_back(project, aggregates, lists)
        progress.say(f"Wrote {len(lists)} tables as {schema}.{warehouse_tables.PREFIX}*")
    terminal.print_results(study)
    print(f"Open {(out / 'index.html').absolute()}")
    return study


def reaches(study: Study, level: str) -> bool:
    """Each level of `--fail-on` takes in those before it: invalid, do_not_ship (or pause), warn."""
    live = [result for result in study.experiments if not result.experiment.archived]
    archived = {result.experiment.name for result in study.experiments if result.experiment.archived}
    verdicts = {decision.verdict for result in live for decision in result.decisions}
    if study.problems or "invalid" in verdicts:
        return True
    if level != "invalid" and verdicts & {"do_not_ship", "pause"}:
        return True
    open_checks = (check for check in study.checks if check.subject not in archived and not check.accepted)
    return level == "warn" and any(check.status != "pass" for check in open_checks)
