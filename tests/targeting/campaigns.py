"""Campaigns with planted effects, as one table of units and their declarations."""

import zlib

import numpy as np
import pandas as pd

START = pd.Timestamp("2026-01-01")
VARIANTS = {"none": 1, "call": 1}


def units(name, rates, size=12_000, selected=0.3, treated=(0.5, 0.5), days=8, first=0):
    """`rates` are the churn of groups A to D. Each group's is exact, so no case turns on luck."""
    rng = np.random.default_rng(zlib.crc32(f"{name}{first}".encode()))
    frame = pd.DataFrame({"score": rng.uniform(size=size).round(3)})
    is_selected = frame.score.rank(method="first", ascending=False) <= selected * size
    is_treated = rng.uniform(size=size) < np.where(is_selected, *treated)
    group = 2 * ~is_selected + ~is_treated
    place = pd.Series(rng.uniform(size=size)).groupby(group).rank(pct=True)
    return frame.assign(
        experiment=name,
        unit=[f"{name}-{first}-{number}" for number in range(size)],
        day=START + pd.to_timedelta(first + np.arange(size) % days, unit="D"),
        variant=np.where(is_treated, "call", "none"),
        is_selected=is_selected,
        churned=(place <= np.array(rates)[group]).astype(int),
        spend=rng.gamma(2, 10 + 10 * is_selected).round(2),
        complaints=rng.poisson(1, size),
        hour=rng.integers(0, 24, size),
        browser=rng.choice(["firefox", "chrome", "<b>edge</b>"], size),
        account=rng.permutation(size) + 7_000_000,
    )


def banded():
    """Unequal splits, a cut-off inside a band, ties, missing scores, and an effect that ends at the top 40%."""
    frame = units("banded", (0, 0, 0, 0), 40_000, selected=0.25, treated=(0.5, 0.1))
    rng = np.random.default_rng(1)
    risk = 0.1 + 0.3 * frame.score - 0.15 * ((frame.variant == "call") & (frame.score > 0.6))
    return frame.assign(
        churned=(rng.uniform(size=len(frame)) < risk).astype(int), score=frame.score.round(2).mask(frame.index < 50)
    )


def ramped():
    """Churn rises for everyone as the call goes from 10% to 50% of the selected: pooling shows harm."""
    early = units("ramped", (0.1, 0.1, 0.05, 0.05), treated=(0.1, 0.1), days=4)
    return pd.concat([early, units("ramped", (0.4, 0.4, 0.2, 0.2), treated=(0.5, 0.1), days=4, first=4)])


def driven(name, size=6000):
    """The hour and the browser move churn, and so does the call."""
    frame = units(name, (0, 0, 0, 0), size, selected=1, days=20)
    rng = np.random.default_rng(2)
    odds = -1 + 0.15 * (frame.hour - 12) + 0.8 * (frame.browser == "chrome") - 0.4 * (frame.variant == "call")
    browser = frame.browser.mask(frame.index < 30).mask(frame.index > size - 6, "lynx")
    return frame.assign(
        churned=(rng.uniform(size=size) < 1 / (1 + np.exp(-odds))).astype(int),
        spend=frame.spend + 1e9 + 3 * frame.hour,
        browser=browser,
    )


def cases():
    """Each experiment's units, and its options."""

    def targeting(**options):
        return {"targeting": {"selected": "is_selected"} | options}

    unequal = {"other_variants": {"none": 9, "call": 1}}
    works, works_for_all = (0.1, 0.2, 0.051, 0.05), (0.1, 0.2, 0.02, 0.05)
    annoyed = units("annoyed", works_for_all)
    annoyed["complaints"] += (annoyed.variant == "call") & ~annoyed.is_selected
    crowded = [f"mod(account, {prime})" for prime in (7, 11, 13, 17, 19, 23)]
    return {
        "keep": (
            units("keep", works, treated=(0.5, 0.1)),
            targeting(**unequal) | {"secondary": ["spend", "spend_per_complaint", "median_spend"]},
        ),
        "widen": (units("widen", works_for_all), targeting()),
        "pays": (units("pays", works_for_all), targeting(cost=1, value=200)),
        "dear": (units("dear", works_for_all), targeting(cost=5, value=100)),
        "ruinous": (units("ruinous", works_for_all), targeting(cost=50, value=100, score="score")),
        "one_sided": (
            units("one_sided", works),
            targeting(cost=50, value=100) | {"primary": [{"metric": "churn", "alternative": "less"}]},
        ),
        "marginal": (units("marginal", works), targeting(cost=11, value=100)),
        "inverted": (units("inverted", (0.05, 0.05, 0.2, 0.2), 4000), targeting()),
        "low_risk": (
            units("low_risk", (0.0325, 0.05, 0, 0.12), selected=2 / 3, treated=(0.5, 0)),
            targeting(other_variants={"none": 1, "call": 0}),
        ),
        "low_risk_19_1": (
            units("low_risk_19_1", (0.0325, 0.05, 0.078, 0.12), selected=2 / 3, treated=(0.5, 0.05)),
            targeting(other_variants={"none": 19, "call": 1}),
        ),
        "persuadable": (units("persuadable", (0.05, 0.1, 0.3, 0.3)), targeting()),
        "unpriced": (units("unpriced", works_for_all), targeting(cost=5, score="score")),
        "annoyed": (annoyed, targeting() | {"guardrails": ["complaints"]}),
        "idle": (units("idle", (0.17, 0.2, 0.185, 0.2), selected=0.7), targeting()),
        "backwards": (units("backwards", (0.2, 0.2, 0.05, 0.15)), targeting()),
        "useless": (units("useless", (0.2, 0.2, 0.05, 0.05), 4000), targeting(score="1")),
        "harmful": (units("harmful", (0.3, 0.2, 0.05, 0.05), 4000), targeting()),
        "no_c": (
            units("no_c", works, treated=(0.5, 0)),
            targeting(other_variants={"none": 1, "call": 0}, score="score"),
        ),
        "interim": (units("interim", works_for_all), targeting(score="score") | {"end": "2026-03-01"}),
        "sequential": (units("sequential", works_for_all), targeting() | {"design": "sequential"}),
        "missplit": (units("missplit", works_for_all, 4000, treated=(0.5, 0.2)), targeting(score="score")),
        "nobody": (units("nobody", works).iloc[:0], targeting(score="score") | {"drivers": ["hour"]}),
        "banded": (banded(), targeting(score="score", cost=6, value=100, **unequal)),
        "ramped": (
            ramped(),
            targeting(score="score", **unequal)
            | {"variants": {"none": 9, "call": 1}, "ramps": {"2026-01-05": VARIANTS}, "drivers": ["browser"]},
        ),
        "driven": (driven("driven"), {"drivers": ["hour", "browser", "complaints"]}),
        "spent": (driven("spent", 2000), {"drivers": ["hour", "day"], "primary": ["spend"]}),
        "named": (driven("named", 500), {"drivers": ["unit", "account"], "primary": ["spend_per_complaint"]}),
        "crowded": (driven("crowded", 30_000), {"drivers": crowded}),
    }


def declarations(experiments):
    table = {"from": "source:raw.units", "unit": "unit", "time": "day"}
    total = {"type": "sum", "fact": "outcomes"}
    return {
        "as_of": "2026-02-01",
        "facts": {"outcomes": table},
        "metrics": {
            "churn": {
                "type": "conversion",
                "fact": "outcomes",
                "where": "churned = 1",
                "better": "lower",
                "label": "Churn",
            },
            "spend": total | {"value": "spend", "format": "£"},
            "complaints": total | {"value": "complaints", "better": "lower"},
            "spend_per_complaint": {"type": "ratio", "numerator": "spend", "denominator": "complaints"},
            "median_spend": {"type": "quantile", "of": "spend", "q": 0.5},
        },
        "defaults": {
            "assignments": table | {"experiment": "experiment", "variant": "variant"},
            "variants": VARIANTS,
            "control": "none",
            "primary": ["churn"],
            "window_days": 1,
            "lookback_days": 0,
            "end": "2026-01-20",
        },
        "experiments": experiments,
    }
