"""Many small experiments with planted effects and faults, analysed in one run."""

import zlib
from datetime import date, timedelta

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

from tests.running import Results, run_declaration

START, AS_OF = date(2026, 1, 1), date(2026, 2, 1)
ENDED = {"end": "2026-01-14"}
CANARY = {"variants": {"control": 99, "b": 1}, "guardrails": ["failures"]}
GUARDED = {"guardrails": [{"metric": "uptime", "margin": 0.02}]}


def units(name, size=2000, days=14, first=0, share=0.5, sales=0.0, uptime=0.0, variants=("control", "b")):
    """Units with a past that foretells their sales. `sales` and `uptime` are the true lifts of the last variant."""
    rng = np.random.default_rng(zlib.crc32(f"{name}{first}".encode()))
    chances = [(1 - share) / (len(variants) - 1)] * (len(variants) - 1) + [share]
    variant, habit = rng.choice(variants, size, p=chances), rng.normal(10, 3, size)
    is_last = variant == variants[-1]
    return pd.DataFrame(
        {
            "experiment": name,
            "unit": [f"{name}-{first}-{number}" for number in range(size)],
            "variant": variant,
            "day": pd.Timestamp(START) + pd.to_timedelta(first + np.arange(size) % days, unit="D"),
            "region": rng.choice(["north", "south"], size),
            "past": habit + rng.normal(0, 1, size),
            "sales": (habit + rng.normal(0, 2, size)) * (1 + sales * is_last),
            "uptime": rng.normal(100, 10, size) * (1 + uptime * is_last),
            "sold_after": 0,
        }
    )


def edited(frame, condition, **values):
    chosen = frame.eval(condition)
    return frame.assign(**{name: frame[name].where(~chosen, frame.eval(value)) for name, value in values.items()})


def failing(name):
    """Only units of “b” ever fail, so the control's rate is 0."""
    return edited(units(name, sales=0.1), "variant == 'b' and index % 20 == 0", uptime="uptime * 0 + 200")


def with_failures(frame, **counts):
    failed = [frame.index[frame.variant == variant][:count] for variant, count in counts.items()]
    return frame.assign(uptime=frame.uptime.mask(frame.index.isin(np.concatenate(failed)), 200))


def canary(name, first):
    """Six of about 50 units of “b” fail, and five of about 5,000 in the control."""
    return with_failures(units(name, 5000, days=2, first=first, share=0.01), control=5, b=6)


def baskets(name, first, count):
    """So many units of each variant have a denominator in `basket`."""
    return with_failures(units(name, 400, days=2, first=first), control=count, b=count)


def gap_to(frame, t):
    """What to take from the uptime of “b” to give it this t statistic."""
    control, variant = (frame[frame.variant == name].uptime for name in ("control", "b"))
    return (variant.mean() - control.mean()) * (1 - t / ttest_ind(variant, control, equal_var=False).statistic)


def ramp(name):
    """A ramp from 10% to 50%, while sales rise for everyone: pooling shows a lift that is not there."""
    late = units(name, 3000, days=7, first=7)
    return pd.concat([units(name, 3000, days=7, share=0.1), late.assign(sales=late.sales + 5)])


def cases():
    """Each experiment's units, and its options."""
    guard = {"guardrails": [{"metric": "uptime", "margin": 0.001}]}
    sprt = {"design": "sprt", "primary": [{"metric": "sales", "mde": 0.05}]}
    grouped = {"design": "group_sequential", "planned_units": 4000}
    three = {"variants": {"control": 1, "b": 1, "c": 1}, "primary": ["sales", "uptime"]} | ENDED
    mixed, fading = units("mixed"), units("fading", 6000).assign(sold_after=lambda frame: frame.index % 4)
    first = units("first", 4000)
    second = units("second", 4000).assign(unit=first.unit)
    first = first.assign(sales=first.sales + 4 * ((first.variant == "b") & (second.variant == "b")))
    median = {"guardrails": ["median_uptime"]}
    slipping = units("slipping", sales=0.1)
    slipping = edited(slipping, "variant == 'b'", uptime=f"uptime - {gap_to(slipping, -1.8)}")
    strata = units("strata").assign(sold_after=lambda frame: frame.index // 14 % 2)
    barely = units("barely")
    barely = edited(barely, "variant == 'b'", uptime=f"uptime - {gap_to(barely, 2.1)}")
    return {
        "failing": (failing("failing"), ENDED | {"guardrails": [{"metric": "failed", "margin": 0.1}]}),
        "failing_often": (
            failing("failing_often"),
            ENDED | {"guardrails": [{"metric": "failures", "margin": 0.1}]},
        ),
        "slipping": (slipping, ENDED | {"cuped": False, "guardrails": [{"metric": "uptime", "alternative": "less"}]}),
        "barely": (barely, ENDED | {"cuped": False, "primary": ["uptime", "failed"], "correction": "holm"}),
        "median_harm": (units("median_harm", days=31, sales=0.1, uptime=-0.06), median),
        "median_safe": (units("median_safe", days=31, sales=0.1), median),
        "median_within": (
            units("median_within", days=31, sales=0.1),
            {"guardrails": [{"metric": "median_uptime", "margin": 0.05}]},
        ),
        "canary": (canary("canary", first=0), CANARY | ENDED),
        "young_canary": (canary("young_canary", first=29), CANARY),
        "few_baskets": (baskets("few_baskets", 0, 9), {"guardrails": ["basket"]}),
        "enough_baskets": (baskets("enough_baskets", 0, 10), {"guardrails": ["basket"]}),
        "young_few_baskets": (baskets("young_few_baskets", 29, 9), {"guardrails": ["basket"]}),
        "young_enough_baskets": (baskets("young_enough_baskets", 29, 10), {"guardrails": ["basket"]}),
        "median_ramped": (units("median_ramped", 10), median | {"ramps": {"2026-01-08": {"control": 1, "b": 2}}}),
        "tiers": (
            edited(units("tiers", sales=0.1), "sales > 11", region="'member'"),
            ENDED | {"cuped": False, "segments": ["region"]},
        ),
        "strata": (
            strata.assign(sales=strata.sales + 8 * (strata.region == "north") + 8 * strata.sold_after),
            ENDED | {"cuped": False, "segments": ["region"], "stratify": ["region", "sold_after"]},
        ),
        "unguarded": (units("unguarded", sales=0.1), ENDED | {"guardrails": ["failed"]}),
        "stopped_soon": (units("stopped_soon", days=7, sales=0.3), {"stopped": "2026-01-07"}),
        "stopped_at_once": (units("stopped_at_once", days=2, sales=0.3), {"stopped": "2026-01-02"}),
        "ranks_stopped": (
            units("ranks_stopped", sales=0.2),
            {"stopped": "2026-01-14", "primary": [{"metric": "sales", "test": "mann_whitney"}]},
        ),
        "torn": (units("torn", days=31, sales=0.1, uptime=-0.05), {"primary": ["sales", "uptime"]}),
        "sprt_margin": (
            units("sprt_margin", 3100, days=31),
            sprt | {"primary": [{"metric": "sales", "mde": 0.1, "margin": 0.001}]},
        ),
        "sprt_steady": (
            units("sprt_steady", 200).assign(uptime=lambda rows: 100 + rows.uptime / 1000 + 5 * (rows.variant == "b")),
            sprt | {"primary": [{"metric": "uptime", "mde": 0.05}]},
        ),
        "quiet": (units("quiet", 200).assign(sold_after=20), ENDED),
        "one_unit": (
            units("one_unit", 1),
            {"segments": ["region"], "secondary": ["large", "share", "median"]} | GUARDED,
        ),
        "unused": (units("unused", sales=0.1), ENDED | {"variants": {"control": 1, "b": 1, "c": 0}}),
        "win": (units("win", sales=0.1), ENDED | GUARDED | {"segments": ["region"], "secondary": ["large", "share"]}),
        "plain": (units("plain", sales=0.1), ENDED | {"cuped": False}),
        "loss": (units("loss", sales=-0.1), ENDED),
        "flat": (units("flat"), ENDED),
        "lower_wins": (units("lower_wins", sales=-0.1), ENDED | {"primary": ["cost"]}),
        "one_sided": (
            units("one_sided", sales=-0.1),
            ENDED | {"primary": [{"metric": "sales", "alternative": "greater"}]},
        ),
        "no_worse": (units("no_worse"), ENDED | {"primary": [{"metric": "sales", "margin": 0.05}]}),
        "disagree": (units("disagree", sales=0.1, uptime=-0.05), ENDED | {"primary": ["sales", "uptime"]}),
        "unproven": (units("unproven", sales=0.1, uptime=-0.001), ENDED | guard),
        "harm": (units("harm", sales=0.1, uptime=-0.06), ENDED | GUARDED),
        "early_harm": (units("early_harm", days=2, first=29, uptime=-0.1), {"end": "2026-02-20"} | GUARDED),
        "interim": (units("interim", days=31, sales=0.2), {"end": "2026-02-10"}),
        "cut_short": (units("cut_short", sales=0.2), {"end": "2026-01-28", "stopped": "2026-01-14"}),
        "sequential_win": (units("sequential_win", days=31, sales=0.1), {}),
        "too_soon": (units("too_soon", days=9, first=22, sales=0.3), {}),
        "stopped_win": (units("stopped_win", sales=0.1), {"stopped": "2026-01-14"}),
        "stopped_flat": (units("stopped_flat"), {"stopped": "2026-01-14"}),
        "filling": (units("filling", 3100, days=31), {"planned_units": 4100}),
        "grouped_win": (units("grouped_win", 3100, days=31, sales=0.1), grouped),
        "grouped_flat": (units("grouped_flat", 6200, days=31), grouped),
        "sprt_win": (units("sprt_win", 3100, days=31, sales=0.1), sprt),
        "sprt_flat": (units("sprt_flat", 6200, days=31), sprt),
        "ranks": (units("ranks", sales=0.1), ENDED | {"primary": [{"metric": "sales", "test": "mann_whitney"}]}),
        "ranks_early": (
            units("ranks_early", days=31, sales=0.2),
            {"primary": [{"metric": "sales", "test": "mann_whitney"}]},
        ),
        "exact": (
            units("exact", 200, sales=0.1),
            ENDED
            | {
                "primary": [{"metric": "large", "test": "fisher"}],
                "secondary": [{"metric": "sales", "test": "student"}, "median"],
            },
        ),
        "lopsided": (units("lopsided", share=0.42, sales=0.1), ENDED),
        "accepted": (units("accepted", share=0.42, sales=0.1), ENDED | {"accept": {"sample_ratio": "A known cap"}}),
        "no_b": (units("no_b", share=0), ENDED),
        "nobody": (units("nobody").iloc[:0], {"start": "2026-03-01", "end": "2026-03-14"}),
        "mixed": (pd.concat([mixed, mixed.iloc[:600].assign(variant="b", sales=np.nan, past=np.nan)]), ENDED),
        "strangers": (units("strangers"), ENDED | {"assignments": {"unit": "'x' || unit"}}),
        "shifted": (ramp("shifted"), ENDED | {"variants": {"control": 7, "b": 3}}),
        "ramped": (
            ramp("ramped"),
            ENDED | {"variants": {"control": 9, "b": 1}, "ramps": {"2026-01-08": {"control": 1, "b": 1}}},
        ),
        "by_day": (
            ramp("by_day"),
            ENDED | {"variants": {"control": 7, "b": 3}, "accept": {"sample_ratio_over_time": "A ramp"}},
        ),
        "bonferroni": (units("bonferroni", 3000, share=1 / 3, sales=0.05, variants=("control", "b", "c")), three),
        "holm": (
            units("holm", 3000, share=1 / 3, sales=0.05, variants=("control", "b", "c")),
            three | {"correction": "holm"},
        ),
        "regional": (
            edited(units("regional"), "variant == 'b' and region == 'north'", sales="sales + 2"),
            ENDED | {"segments": ["region"]},
        ),
        "lost_north": (
            units("lost_north", 4000).query("variant == 'control' or region == 'south' or index % 2 == 0"),
            ENDED | {"segments": ["region"]},
        ),
        "unbalanced": (edited(units("unbalanced"), "variant == 'b'", past="past + 1"), ENDED),
        "fading": (edited(fading, "variant == 'b' and sold_after == 0", sales="sales * 2"), ENDED),
        "head_start": (units("head_start"), ENDED | {"start": "2026-01-01"}),
        "first": (first, ENDED),
        "second": (second.assign(sales=np.nan, past=np.nan, uptime=np.nan), ENDED),
    }


@pytest.fixture(scope="session")
def planted():
    return cases()


@pytest.fixture(scope="session")
def results(planted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis")
    everyone = pd.concat(frame for frame, _ in planted.values())
    early = planted["head_start"][0].iloc[:50].assign(day=pd.Timestamp(START - timedelta(3)))
    active = everyone.dropna(subset="sales")
    events = pd.concat(
        [
            active.assign(day=active.day + pd.to_timedelta(active.sold_after, unit="D")),
            active.assign(day=active.day - pd.Timedelta(days=5), sales=active.past, uptime=np.nan),
        ]
    )
    for name, frame in {"exposures": pd.concat([everyone, early]), "events": events}.items():
        duckdb.from_df(frame).project("* replace (cast(day as date) as day)").to_parquet(f"{folder}/{name}.parquet")

    sales = {"type": "sum", "fact": "events", "value": "sales"}
    sections = {
        "as_of": AS_OF,
        "facts": {"events": {"from": "events.parquet", "unit": "unit", "time": "day"}},
        "metrics": {
            "sales": sales | {"label": "Sales", "format": "£"},
            "cost": sales | {"better": "lower"},
            "uptime": {"type": "sum", "fact": "events", "value": "uptime"},
            "large": {"type": "conversion", "fact": "events", "where": "sales > 12"},
            "share": {"type": "ratio", "numerator": "sales", "denominator": "uptime"},
            "failed": {"type": "conversion", "fact": "events", "where": "uptime = 200", "better": "lower"},
            "failures": {"type": "count", "fact": "events", "where": "uptime = 200", "better": "lower"},
            "basket": {"type": "ratio", "numerator": "sales", "denominator": "failures"},
            "median_uptime": {"type": "quantile", "of": "uptime", "q": 0.5},
            "median": {"type": "quantile", "of": "sales", "q": 0.5},
        },
        "defaults": {
            "assignments": {
                "from": "exposures.parquet",
                "experiment": "experiment",
                "unit": "unit",
                "variant": "variant",
                "time": "day",
            },
            "variants": {"control": 1, "b": 1},
            "primary": ["sales"],
            "window_days": 4,
        },
        "experiments": {name: options for name, (_, options) in planted.items()},
    }
    finished = run_declaration(folder, sections)
    assert (folder / "out").exists(), finished.stderr
    return Results(folder / "out")
