"""`liftline run` on a small file, and what it leaves in its folder."""

import csv
import subprocess
import sys

import pytest
from pytest import approx

from tests.running import Results, liftline, run_declaration

ODD_NAME = "=2+2 '{{ x }}' \\ <b> ../тест"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Ten of 100 against 20 of 100, beside a faulty experiment."""
    folder = tmp_path_factory.mktemp("a folder")
    rows = [f"{arm},{int(number < sold)}" for arm, sold in (("a", 10), ("b", 20)) for number in range(100)]
    (folder / "visits.csv").write_text("\n".join(["arm,sold", *rows]))
    experiment = {
        "assignments": {"from": "visits.csv", "unit": "_row", "variant": "arm"},
        "variants": {"a": 1, "b": 1},
        "control": "a",
        "primary": ["sold"],
    }
    sections = {
        "facts": {"visits": {"from": "visits.csv", "unit": "_row"}},
        "metrics": {"sold": {"type": "conversion", "fact": "visits", "where": "sold = 1"}},
        "defaults": {"secondary": ["sold"]},  # an experiment's own role for a metric comes first
        "experiments": {ODD_NAME: experiment, "typo": experiment | {"primary": ["solde"]}},
    }
    return folder, run_declaration(folder, sections)


def test_the_textbook_example(run):
    found = Results(run[0] / "out").comparison(ODD_NAME, "sold")
    assert (found["raw_statistic"], found["p_value"]) == approx((1.9803, 0.0477), abs=5e-5)


def test_a_faulty_experiment_fails_the_command_but_not_the_others(run):
    folder, finished = run
    assert finished.returncode == 2
    assert "experiments.typo: no metric `solde`; did you mean `sold`?" in finished.stderr
    assert "Traceback" not in finished.stderr
    assert "ship" in finished.stdout and str(folder / "out" / "index.html") in finished.stdout
    assert Results(folder / "out").one("problems")["subject"] == "typo"


def test_each_list_is_a_csv_file_whose_text_is_inert(run):
    out = run[0] / "out"
    for name, records in Results(out).document.items():
        if isinstance(records, list):
            with (out / f"{name}.csv").open(encoding="utf-8") as file:
                assert len(list(csv.DictReader(file))) == len(records)
    with (out / "decisions.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["experiment"] == "'" + ODD_NAME


def test_a_missing_declaration_is_a_message(tmp_path):
    finished = liftline("run", tmp_path / "none.yml")
    assert finished.returncode == 2 and "none.yml" in finished.stderr and "Traceback" not in finished.stderr


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "liftline", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in finished.stderr.splitlines()}
    assert "liftline" in imported
    assert not imported & {"dbt", "pandas", "scipy", "numpy", "duckdb"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["visits.csv"], "`liftline init` drafts one"),
        (["liftline.yml", "--as-of", "3/4"], "`3/4` is not a date such as"),
        (["liftline.yml", "--memory-limit", "lots"], "--memory-limit: `lots` is not a size"),
        (["liftline.yml", "--out", "visits.csv"], "visits.csv is a file"),
    ],
)
def test_a_bad_argument_is_refused_before_the_build(run, arguments, message):
    finished = liftline("run", *arguments, cwd=run[0])
    assert finished.returncode == 2 and message in finished.stderr and "Building" not in finished.stderr


def weights(folder, value):
    (folder / "rows.csv").write_text("id,arm,weight\n1,control,2 kg\n2,b,3 lb\n")
    rows = {"from": "rows.csv", "unit": "id"}
    experiment = {"assignments": rows | {"variant": "arm"}, "variants": {"control": 1, "b": 1}, "primary": ["weight"]}
    metric = {"type": "sum", "fact": "rows", "value": value}
    return {"facts": {"rows": rows}, "metrics": {"weight": metric}, "experiments": {"test": experiment}}


def test_a_cast_that_fails_on_a_row_names_its_declaration(tmp_path):
    value = "cast(replace(weight, ' kg', '') as double)"
    finished = run_declaration(tmp_path, weights(tmp_path, value))
    assert finished.returncode == 2 and f"metrics.weight.value: `{value}` fails on a row of rows.csv" in finished.stderr


def test_an_id_as_a_value_is_refused(tmp_path):
    finished = run_declaration(tmp_path, weights(tmp_path, "ID"))
    assert finished.returncode == 2 and "metrics.weight.value: this is the unit's id" in finished.stderr


def test_too_little_memory_names_the_option(tmp_path):
    finished = run_declaration(tmp_path, weights(tmp_path, "length(weight)"), "--memory-limit", "500kB")
    assert finished.returncode == 2 and "Raise --memory-limit" in finished.stderr


def test_progress_names_what_is_redone_in_one_line(run):
    progress = [line for line in run[1].stderr.splitlines() if line.startswith(" ")]
    assert progress == [f"  Updating {ODD_NAME}"]


@pytest.mark.slow
def test_an_archive_outlasts_its_rows_until_it_is_deleted(tmp_path):
    sections = weights(tmp_path, "length(weight)")
    sections["experiments"]["test"]["archived"] = True
    assert run_declaration(tmp_path, sections).returncode == 0

    (tmp_path / "rows.csv").write_text("id,arm,weight\n1,control,2 kg\n")
    sections["experiments"]["test"]["archived"] = False
    refused = run_declaration(tmp_path, sections)
    assert refused.returncode == 2 and "`rows.csv` has only 1 of the 2 rows" in refused.stderr
    assert "run again with `--delete-archive test`" in refused.stderr
    assert Results(tmp_path / "out").comparison("test", "weight")["variant_units"] == 1

    assert run_declaration(tmp_path, sections, "--delete-archive", "test").returncode == 0
    assert Results(tmp_path / "out").comparison("test", "weight")["variant_units"] == 0
