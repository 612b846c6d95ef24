"""Blanks, skipped units and caps: their numbers, their checks and how they are shown."""

import zlib
from types import SimpleNamespace

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from liftline import wording
from liftline.stats import Moments
from liftline.stats.capping import removed_by_cap
from tests.report import reading
from tests.running import Results, liftline, run_declaration

TOTAL = {"type": "sum", "fact": "rows", "value": "amount"}
METRICS = {
    "total": TOTAL,
    "as_zero": TOTAL | {"missing": "zero"},
    "skipped": TOTAL | {"missing": "skip"},
    "kept": TOTAL | {"where": "is_kept"},
    "kept_skipped": TOTAL | {"where": "is_kept", "missing": "skip"},
    "timed": TOTAL | {"fact": "events"},
    "timed_skipped": TOTAL | {"fact": "events", "missing": "skip"},
    "capped": TOTAL | {"cap": 0.99, "label": "Revenue", "format": "£"},
    "capped_cost": TOTAL | {"cap": 0.99, "value": "-amount", "better": "lower"},
    "capped_timed": TOTAL | {"cap": 0.99, "fact": "events"},
    "capped_skipped": TOTAL | {"cap": 0.9, "missing": "skip"},
    "orders": {"type": "count", "fact": "rows"},
    "basket": {"type": "ratio", "numerator": "capped", "denominator": "orders"},
}
REFUSED = {
    "on_count": ({"type": "count", "fact": "rows", "missing": "skip"}, "nothing to count has the value 0"),
    "on_ratio": (METRICS["basket"] | {"missing": "zero"}, "takes no `missing`, because"),
    "in_ratio": (METRICS["basket"] | {"numerator": "skipped"}, "a ratio needs a value for every unit"),
    "in_quantile": ({"type": "quantile", "of": "skipped", "q": 0.5}, "a quantile needs a value for every unit"),
    "misspelt": (TOTAL | {"missing": "skips"}, "did you mean `skip`?"),
}
TIMED = {"assignments": {"time": "day"}, "window_days": 3}


def units(name, size):
    """One row for each unit, and random numbers for their values."""
    number = np.arange(size)
    frame = pd.DataFrame({"unit": [f"{name}-{n}" for n in number], "variant": np.where(number % 2, "new", "control")})
    frame["day"] = pd.Timestamp("2026-01-01") + pd.to_timedelta(number // 2 % 14, unit="D")
    frame["region"] = np.where(number // 2 % 3, "north", "south")
    frame["is_kept"] = frame["has_row"] = True
    return frame, np.random.default_rng(zlib.crc32(name.encode())), (number % 2).astype(bool)


def survey(name, blank, lift=0.0):
    """`blank` is the chance of no answer, in the control and in the variant."""
    frame, rng, is_new = units(name, 2000)
    rating = rng.normal(7, 1.5, len(frame)) * (1 + lift * is_new)
    return frame.assign(amount=np.where(rng.random(len(frame)) < np.array(blank)[is_new * 1], np.nan, rating))


def orders(name):
    """More units buy, for the same amounts. A few orders have none."""
    frame, rng, is_new = units(name, 8000)
    amount = np.where(rng.random(len(frame)) < 0.03, np.nan, rng.lognormal(3, 0.4, len(frame)))
    return frame.assign(amount=amount, has_row=rng.random(len(frame)) < np.where(is_new, 0.14, 0.1))


def spending(name, lift, whales):
    """One unit in 200 spends a hundred times the usual, and in the variant `whales` times that."""
    frame, rng, is_new = units(name, 40_000)
    amount = rng.lognormal(3, 0.6, len(frame)) * (1 + lift * is_new)
    return frame.assign(amount=np.where(frame.index // 2 % 200 == 0, 2000 * np.where(is_new, whales, 1), amount))


def repeated(frame):
    """A second row for every third unit, blank in half of them."""
    again = frame.iloc[::3]
    return pd.concat([frame, again.assign(amount=np.where(again.index % 4 < 2, np.nan, 5.0))])


def cases():
    """Each experiment's rows, and its options."""
    answers, lost, chargeback = survey("answers", (0.2, 0.1)), spending("lost", 0.04, 0.25), survey("back", (0, 0), 0.1)
    chargeback.loc[1, "amount"] = -30_000
    mixed = repeated(survey("mixed", (0.3, 0.3), 0.1))
    mixed = mixed.assign(is_kept=np.arange(len(mixed)) % 5 > 0, has_row=mixed.index % 7 > 0)
    third = survey("third", (0.2, 0.2), 0.1).query("variant == 'new'").assign(variant="better")
    return {
        "more_answers": (answers, {"primary": ["total"], "secondary": ["skipped"]}),
        "stated_zero": (answers, {"primary": ["as_zero"]}),
        "accepted": (answers, {"primary": ["total"], "accept": {"missing_values": "No answer is a loss"}}),
        "by_ranks": (survey("ranks", (0.3, 0.1)), {"primary": [{"metric": "total", "test": "mann_whitney"}]}),
        "three": (
            pd.concat([answers, third]),
            {"primary": ["total"], "variants": {"control": 1, "new": 1, "better": 1}},
        ),
        "real_gain": (survey("real_gain", (0.2, 0.2), 0.15), {"primary": ["total"]}),
        "hidden_gain": (survey("hidden_gain", (0.1, 0.15), 0.06), {"primary": ["total"]}),
        "fewer_answers": (survey("fewer", (0.1, 0.25)), {"primary": ["total"]}),
        "no_worse": (survey("no_worse", (0.2, 0.1), -0.1), {"primary": [{"metric": "total", "margin": 0.05}]}),
        "more_buyers": (orders("more_buyers"), {"primary": ["total"]}),
        "mixed": (mixed, {"primary": ["kept"], "secondary": ["kept_skipped", "capped_skipped"]}),
        "timed": (answers, TIMED | {"end": "2026-01-14", "primary": ["timed"], "secondary": ["timed_skipped"]}),
        "skip_fewer": (survey("skip_fewer", (0.1, 0.3), 0.1), {"primary": ["skipped"], "segments": ["region"]}),
        "skip_more": (survey("skip_more", (0.3, 0.1), 0.1), {"primary": ["skipped"]}),
        "skip_even": (survey("skip_even", (0.2, 0.2), 0.1), {"primary": ["skipped"]}),
        "skip_all": (survey("skip_all", (1, 1)), {"primary": ["skipped"], "secondary": ["capped"]}),
        "whales_lost": (lost, {"primary": ["capped"], "secondary": ["total"], "segments": ["region"]}),
        "one_sided": (lost, {"primary": [{"metric": "capped", "alternative": "greater"}]}),
        "lower_is_better": (lost, {"primary": ["capped_cost"]}),
        "sequential": (lost, TIMED | {"primary": ["capped_timed"]}),
        "basket": (repeated(lost).dropna(), {"primary": ["basket"]}),
        "whales_kept": (spending("kept", 0.04, 1), {"primary": ["capped"]}),
        "small_loss": (spending("small_loss", 0.4, 0.5), {"primary": ["capped"]}),
        "chargeback": (chargeback, {"primary": ["capped"]}),
        "targeted": (chargeback, {"primary": ["capped"], "targeting": {"selected": "region = 'north'"}}),
    }


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, planted = tmp_path_factory.mktemp("values"), cases()
    rows = pd.concat(own.assign(experiment=name, unit=name + own.unit) for name, (own, _) in planted.items())
    tables = {"units": rows.drop_duplicates("unit").drop(columns="amount"), "rows": rows[rows.has_row]}
    for name, frame in tables.items():
        duckdb.from_df(frame).project("* replace (cast(day as date) as day)").to_parquet(f"{folder}/{name}.parquet")
    fact = {"from": "rows.parquet", "unit": "unit"}
    assignments = {"from": "units.parquet", "experiment": "experiment", "unit": "unit", "variant": "variant"}
    experiments = {name: options for name, (_, options) in planted.items()}
    sections = {
        "as_of": "2026-02-01",
        "facts": {"rows": fact, "events": fact | {"time": "day", "sparse": True}},
        "metrics": METRICS | {name: metric for name, (metric, _) in REFUSED.items()},
        "defaults": {"assignments": assignments, "variants": {"control": 1, "new": 1}},
        "experiments": experiments | {"wrong_test": {"primary": [{"metric": "skipped", "test": "student"}]}},
    }
    finished = run_declaration(folder, sections)
    assert (folder / "out/results.json").exists(), finished.stderr
    return SimpleNamespace(
        rows={name: frame for name, (frame, _) in planted.items()},
        results=Results(folder / "out"),
        printed=finished.stdout,
        page=lambda name: next((folder / "out").glob(f"*{name}.html")).read_text(),
    )


def totals(rows, counts="has_row"):
    """Each unit's total by variant, or NaN if it has no value."""
    return rows.amount.where(rows.eval(counts)).groupby([rows.variant, rows.unit]).sum(min_count=1)


def cap_of(values, share):
    return np.quantile(values[values.fillna(0) != 0].abs(), share, method="inverted_cdf")


@pytest.mark.parametrize(
    ("name", "metric", "counts"),
    [
        ("more_answers", "skipped", "has_row"),
        ("timed", "timed_skipped", "has_row"),
        ("mixed", "kept_skipped", "has_row and is_kept"),
        ("mixed", "capped_skipped", "has_row"),
    ],
)
def test_skip_is_the_mean_over_units_with_a_value(run, name, metric, counts):
    values, found = totals(run.rows[name], counts), run.results.comparison(name, metric)
    if metric == "capped_skipped":
        values = values.clip(upper=cap_of(values, 0.9))
    control, variant = values["control"], values["new"]
    welch = stats.ttest_ind(variant.dropna(), control.dropna(), equal_var=False)
    assert [found["control_mean"], found["variant_mean"]] == pytest.approx([control.mean(), variant.mean()])
    assert found["raw_statistic"] == pytest.approx(welch.statistic, rel=1e-3)
    assert found["control_share_with_value"] == pytest.approx(control.notna().mean())
    assert found["variant_share_with_value"] == pytest.approx(variant.notna().mean())


def test_the_scorecard_shows_the_shares_with_a_value(run):
    page, shares = run.page("more_answers"), totals(run.rows["more_answers"]).notna().groupby("variant").mean()
    assert all(f"{share:.1%} have a value" in reading.row(page, "skipped Secondary") for share in shares)
    assert "have a value" not in reading.row(page, "total Primary")


@pytest.mark.parametrize(("name", "metric"), [("more_answers", "total"), ("stated_zero", "as_zero")])
def test_zero_is_the_default(run, name, metric):
    values, found = totals(run.rows[name]).fillna(0), run.results.comparison(name, metric)
    assert found["raw_p_value"] == pytest.approx(stats.ttest_ind(values["new"], values["control"], equal_var=False)[1])
    assert found["variant_mean"] == pytest.approx(values["new"].mean())
    assert found["variant_share_with_value"] is None


@pytest.mark.parametrize("name", REFUSED)
def test_missing_is_refused_where_it_makes_no_sense(run, name):
    (message,) = (own["message"] for own in run.results.all("problems") if f"metrics.{name}" in own["message"])
    assert REFUSED[name][1] in message


def test_skip_takes_no_other_test(run):
    assert "with `missing: skip`; leave `test` out" in run.results.one("problems", subject="wrong_test")["message"]


@pytest.mark.parametrize(
    ("name", "metric", "status", "verdict"),
    [
        ("more_answers", "total", "fail", "review"),
        ("accepted", "total", "fail", "ship"),
        ("by_ranks", "total", "fail", "review"),
        ("no_worse", "total", "fail", "review"),
        ("real_gain", "total", "pass", "ship"),
        ("more_buyers", "total", "pass", "ship"),
        ("hidden_gain", "total", "warn", "no_detectable_effect"),
        ("fewer_answers", "total", "fail", "review"),
        ("more_answers", "skipped", "warn", "review"),
        ("skip_fewer", "skipped", "fail", "review"),
        ("skip_more", "skipped", "warn", "ship"),
        ("skip_even", "skipped", "pass", "ship"),
        ("skip_all", "skipped", "pass", "no_detectable_effect"),
    ],
)
def test_missing_values(run, name, metric, status, verdict):
    assert run.results.check(name, "missing_values", about=metric, variant="new")["status"] == status
    assert run.results.decision(name)["verdict"] == verdict


@pytest.mark.parametrize(("name", "metric"), [("stated_zero", "as_zero"), ("timed", "timed")])
def test_blanks_are_not_questioned_if_missing_is_stated_or_rows_have_a_time(run, name, metric):
    assert run.results.all("checks", subject=name, check="missing_values", about=metric) == []
    assert run.results.decision(name)["verdict"] == "ship"


def test_only_the_variant_whose_win_is_in_doubt_is_held_back(run):
    verdicts = {own["variant"]: own["verdict"] for own in run.results.all("decisions", experiment="three")}
    assert verdicts == {"new": "review", "better": "ship"}


@pytest.mark.parametrize(
    ("name", "metric", "counts"),
    [
        ("more_answers", "total", "has_row"),
        ("more_buyers", "total", "has_row"),
        ("mixed", "kept", "has_row and is_kept"),
    ],
)
def test_the_other_reading_leaves_out_only_units_whose_rows_are_all_blank(run, name, metric, counts):
    rows, check = run.rows[name], run.results.check(name, "missing_values", about=metric)
    values = totals(rows, counts)
    is_blank = values.isna() & rows.eval(counts).groupby([rows.variant, rows.unit]).any()
    means = values[~is_blank].fillna(0).groupby("variant").mean()
    table = pd.crosstab(is_blank.index.get_level_values("variant"), is_blank.to_numpy())
    assert check["count"] == is_blank.sum() > 0
    assert check["p_value"] == pytest.approx(stats.chi2_contingency(table, correction=False).pvalue)
    assert f"Left out, they give {wording.signed(means['new'] - means['control'])}." in check["message"]


@pytest.mark.parametrize(
    ("name", "status", "verdict"),
    [
        ("whales_lost", "fail", "review"),
        ("one_sided", "fail", "review"),
        ("lower_is_better", "fail", "review"),
        ("basket", "fail", "review"),
        ("sequential", "fail", "keep_running"),
        ("whales_kept", "pass", "ship"),
        ("small_loss", "pass", "ship"),
        ("chargeback", "pass", "ship"),
    ],
)
def test_cap_changes_result(run, name, status, verdict):
    assert run.results.check(name, "cap_changes_result", variant="new")["status"] == status
    assert run.results.decision(name)["verdict"] == verdict


@pytest.mark.parametrize("name", ["whales_lost", "small_loss", "chargeback"])
def test_caps_limit_both_sides_and_what_they_remove_is_tested(run, name):
    values, found = totals(run.rows[name]), run.results.comparison(name, "capped")
    cap = cap_of(values, 0.99)
    capped = values.clip(-cap, cap)
    removed = values - capped
    welch = stats.ttest_ind(removed["new"], removed["control"], equal_var=False)
    assert (found["cap"], found["denominator_cap"]) == (pytest.approx(cap), None)
    assert [found["control_mean"], found["variant_mean"]] == pytest.approx(capped.groupby("variant").mean().tolist())
    assert run.results.check(name, "cap_changes_result")["p_value"] == pytest.approx(welch.pvalue)


def removed_from_ratio(total, count, cap):
    scale = np.minimum(1, cap / np.abs(total))
    return total.sum() / count.sum() - (total * scale).sum() / (count * scale).sum()


def test_what_a_cap_removes_from_a_ratio(run):
    parts = run.rows["basket"].groupby(["variant", "unit"]).amount.agg(["sum", "size"])
    cap = cap_of(parts["sum"], 0.99)
    control, variant = (removed_from_ratio(*parts.loc[name].to_numpy().T, cap) for name in ("control", "new"))
    assert (
        f"removed it is {wording.signed(variant - control)}."
        in run.results.check("basket", "cap_changes_result")["message"]
    )
    assert f"basket (numerator capped at {wording.amount(cap)})" in run.results.decision("basket")["headline"]


def test_the_error_of_what_a_cap_removes_from_a_ratio_is_the_jackknifes():
    rng, cap = np.random.default_rng(1), 150
    count = 1.0 + rng.poisson(1, 3000)
    total = count * rng.lognormal(3, 0.8, count.size)
    scale = np.minimum(1, cap / total)
    found = removed_by_cap(Moments.of(total * scale, count * scale, total * (1 - scale), count * (1 - scale)))
    without = [removed_from_ratio(np.delete(total, unit), np.delete(count, unit), cap) for unit in range(count.size)]
    assert found.means[0] == pytest.approx(removed_from_ratio(total, count, cap))
    assert found.covariance[0, 0] / found.count == pytest.approx((count.size - 1) * np.var(without), rel=0.01)


def test_a_capped_figure_says_so_wherever_it_is_shown(run):
    note = f"(capped at £{cap_of(totals(run.rows['whales_lost']), 0.99):.2f})"
    page = run.page("whales_lost")
    text, titles = reading.text(page), [title for title in reading.charts(page) if "Revenue" in title]
    assert text.count("Revenue") == text.count(f"Revenue {note}") > 5
    assert len(titles) >= 3 and all(note in title for title in titles)
    assert note in run.results.decision("whales_lost")["headline"]
    assert note in reading.row(run.page("index"), "whales_lost")
    assert note in next(line for line in run.printed.splitlines() if line.startswith("whales_lost"))
    assert run.results.comparison("whales_lost", "capped", segment="region", segment_value="north")["cap"]
    assert run.results.comparison("whales_lost", "total")["cap"] is None


def test_no_cap_is_named_until_there_is_one(run):
    assert "capped at" not in reading.text(run.page("skip_all"))


def test_the_units_that_were_not_selected_have_a_cap_of_their_own(run):
    caps = run.rows["targeted"].groupby("region").amount.apply(cap_of, 0.99)
    note = f"(capped at £{caps['north']:.2f}; capped at £{caps['south']:.2f} if not selected)"
    assert note in run.results.decision("targeted")["headline"]


def test_init_offers_the_choice_for_a_column_with_blanks_and_leaves_it_open(tmp_path):
    rows = survey("init", (0.2, 0.1)).assign(user_id=lambda rows: rows.index, spend=lambda rows: rows.index / 4)
    rows[["user_id", "variant", "amount", "spend"]].to_csv(tmp_path / "survey.csv", index=False, na_rep="NA")
    assert liftline("init", "survey.csv", cwd=tmp_path).returncode == 0
    draft = (tmp_path / "liftline.yml").read_text()
    assert f"    value: amount\n    # The value is blank in {rows.amount.isna().sum()} of the rows." in draft
    assert draft.count("missing: skip") == draft.count("    # missing: skip") == 1
