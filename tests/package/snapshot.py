"""All that a build gives its readers, in a form that can be compared."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

PUBLIC = ["units", "unit_metrics", "group_stats", "ratio_stats", "daily_lift"]
AGGREGATES = ["clock", "assignment_rows", "cohorts", "caps", "moments", "buckets"]
AGGREGATES += ["value_counts", "quantiles", "overlaps", "provisional", "returns"]

# Columns that are compared to 1e-9. The others identify a row, or are counts.
_MEASURED = r"value|denominator|cap|total|.*mean|.*variance|ratio|difference|lift|quantile"


def snapshot(consumer):
    aggregates = consumer.aggregates()
    tables = {name: consumer.table(f"liftline__{name}") for name in PUBLIC}
    tables |= {name: aggregates.table(name) for name in ["quantiles", "overlaps", "reads", "metrics", "matched_rows"]}
    tables["returns"] = aggregates.table("returns")
    # A measure's id is a hash of its SQL, which differs between engines.
    volumes = aggregates.table("fact_volumes").assign(is_measure=lambda rows: rows["part"] != "")
    keys = ["experiment", "input", "is_measure", "day"]
    tables["fact_volumes"] = volumes.groupby(keys, as_index=False)["row_count"].sum()
    tables["clock"] = aggregates.table("clock")[["as_of"]].drop_duplicates()
    counts = ["experiment", "kept_rows", "dropped_rows", "unknown_rows"]
    tables["assignment_rows"] = tables["reads"].query("kind == 'assignments'")[counts]
    cohorts = aggregates.table("cohorts").drop(columns="fingerprint")
    tables["cohorts"] = cohorts.query("segment == 0").drop(columns=["segment", "segment_value"])
    tables["segment_cohorts"] = cohorts.query("segment > 0")
    columns = ["experiment", "metric", "variant", "stratum", "day", "units", "mean", "variance"]
    tables["provisional"] = aggregates.table("provisional")[columns]

    pieces = {"caps": [], "moments": [], "buckets": [], "value_counts": []}
    for experiment, definition in aggregates.definitions("experiments").items():
        for ordinal, metric in enumerate(definition["metrics"], start=1):
            for name, piece in _by_metric(aggregates, experiment, ordinal, metric):
                pieces[name].append(piece.assign(experiment=experiment, metric=metric["name"]))
    return tables | {name: pd.concat(frames) if frames else pd.DataFrame() for name, frames in pieces.items()}


def variables_of(metric):
    return sorted([f"value_{slot}" for slot in metric["slots"]] + metric["covariates"])


def _by_metric(aggregates, experiment, ordinal, metric):
    """The wide tables in long form, with only the cells that this metric reads."""
    mature_through = aggregates.rows_of("metrics", experiment).set_index("ordinal")["mature_through"][ordinal]
    if mature_through is None:
        return
    names = variables_of(metric)
    means = [f"mean_{name}" for name in names]
    covariances = [f"cov_{a}__{b}" for a, b in combinations_with_replacement(names, 2)]

    moments = aggregates.rows_of("moments", experiment)
    keys = ["variant", "is_selected", "entry_day", "segment", "segment_value", "units"]
    yield "moments", moments[moments["entry_day"] <= mature_through].melt(keys, means + covariances, "statistic")

    buckets = aggregates.rows_of("buckets", experiment)
    buckets = buckets[buckets["entered_through"] <= mature_through].set_index(["variant", "bucket"])
    sums = buckets[means].mul(buckets["units"], axis=0).assign(units=buckets["units"]).groupby(level=[0, 1]).sum()
    pooled = sums[means].div(sums["units"], axis=0).assign(units=sums["units"]).reset_index()
    yield "buckets", pooled.melt(["variant", "bucket", "units"], means, "statistic")

    caps = aggregates.rows_of("caps", experiment)
    for part, slot in enumerate(metric["slots"]):
        yield "caps", caps[["is_selected"]].assign(part=part, cap=caps[f"cap_{slot}"]).dropna()

    counts = aggregates.rows_of("value_counts", experiment).query(f"ordinal == {ordinal}")
    counts = counts.assign(value=counts["mean"].astype(float).round(6))
    yield "value_counts", counts.groupby(["variant", "value"], as_index=False)["units"].sum()


def only(tables, experiment):
    return {name: table[table["experiment"] == experiment] for name, table in tables.items() if "experiment" in table}


def assert_same(actual, expected, name=""):
    if actual.empty and expected.empty:
        return
    assert sorted(actual.columns) == sorted(expected.columns), name
    measured = sorted(expected.columns[expected.columns.str.fullmatch(_MEASURED)])
    left, right = _keyed(actual, measured), _keyed(expected, measured)
    extra, missing = left.index.difference(right.index), right.index.difference(left.index)
    assert list(left.index) == list(right.index), f"{name}: extra {list(extra[:5])}, missing {list(missing[:5])}"
    noise = 0
    if "statistic" in expected:
        # A covariance of 0 between large numbers carries their rounding errors.
        statistics = right.index.str.extract(r"((?:cov|mean)_\w+)", expand=False)
        noise = 1e-13 * right.abs().groupby(statistics).transform("max").fillna(0).to_numpy()
    differs = ~np.isclose(left, right, rtol=1e-9, atol=1e-9 + noise, equal_nan=True).all(axis=1)
    assert not differs.any(), f"{name}: {differs.sum()} rows differ\n" + "\n".join(
        table[differs].head().to_csv() for table in (left, right)
    )


def assert_all_same(actual, expected):
    for name, table in expected.items():
        assert_same(actual[name], table, name)


def _keyed(table, measured):
    columns = [table[column].astype(object).map(_text) for column in sorted(set(table.columns) - set(measured))]
    keyed = table[measured].astype(float).assign(key=[" ".join(cells) for cells in zip(*columns, strict=True)])
    return keyed.sort_values(["key", *measured]).set_index("key")


def _text(cell):
    """One spelling, whichever type a driver chose for a day or a count."""
    return "null" if pd.isna(cell) else str(cell).removesuffix(" 00:00:00").removesuffix(".0")
