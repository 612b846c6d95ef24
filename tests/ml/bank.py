"""A small bank with awkward rows, its declarations, and which rows each model should be judged on."""

from datetime import date

import numpy as np
import pandas as pd

UNITS, DAYS = 1500, 12
FIRST_DAY, AS_OF = pd.Timestamp("2026-03-04"), date(2026, 3, 16)
ENTRY_DAY, RAMP_DAY = FIRST_DAY + pd.Timedelta(days=3), FIRST_DAY + pd.Timedelta(days=5)
WINDOW, LAG = 2, 1
ODD_NAME = "it's <b>{flat}</b>/α"


def tables(seed=5):
    random = np.random.default_rng(seed)
    risk = random.normal(size=UNITS)
    scores = pd.DataFrame(
        {"unit": np.tile(np.arange(UNITS), DAYS + 1), "number": np.repeat(np.arange(DAYS + 1), UNITS)}
    )
    size, is_late = len(scores), scores["number"] >= 9
    scores["at"] = FIRST_DAY + pd.to_timedelta(scores["number"], "D") + pd.Timedelta(hours=9)
    scores["fine"] = risk[scores["unit"]] + 0.3 * random.normal(size=size)
    scores["tied"] = np.round(1 / (1 + np.exp(2 - scores["fine"])), 2)
    scores["narrow"] = 1e9 + np.round(scores["fine"], 3)
    scores["weak"] = scores["fine"] + 2 * random.normal(size=size)
    scores["steady"] = random.gamma(2, size=size)
    scores["gone"] = np.where(is_late, np.nan, random.normal(size=size))
    scores["stuck"] = np.where(is_late, 0, random.integers(0, 5, size))
    scores["blip"] = np.where(scores["number"] == 9, np.nan, random.normal(size=size))
    scores["plan"] = np.where(is_late & (random.random(size) < 0.1), "new", random.choice(["a", "b"], size))

    happened = scores[random.random(size) < 0.01 * np.exp(1.2 * risk[scores["unit"]])]
    events = pd.DataFrame({"unit": happened["unit"], "channel": random.choice(["sms", "push"], len(happened))})
    events["at"] = happened["at"] + pd.to_timedelta(random.integers(-9, 15, len(events)), "h")
    events["confirmed"] = pd.array(np.resize([1, None, 1, 0, None], len(events)), "Int64")
    messages = scores.loc[random.random(size) < 0.2, ["unit", "at"]]
    messages["at"] += pd.to_timedelta(random.integers(-7, 4, len(messages)), "h")
    earlier = messages[messages["at"] < ENTRY_DAY].assign(at=lambda rows: rows["at"] - pd.Timedelta(days=3))

    rescored = scores[(scores["number"] == 2) & (scores["unit"] < 200)]
    rescored = rescored.assign(at=rescored["at"] + pd.Timedelta(hours=3), fine=9.0, tied=0.99, weak=9.0, narrow=2e9)
    scores.loc[scores.index[5:8], "tied"] = [np.nan, np.inf, -np.inf]

    arms = pd.DataFrame({"unit": np.arange(200, UNITS), "selected": risk[200:] > 0.5})
    arms["at"] = np.where(arms["unit"] % 3 == 0, RAMP_DAY, ENTRY_DAY)
    arms["chance"] = np.where(arms["selected"], np.where(arms["at"] == RAMP_DAY, 0.25, 0.5), 0.9)
    arms["variant"] = np.where(random.random(len(arms)) < arms["chance"], "control", "held")

    training = scores[scores["number"].isin([0, 1, 3, 4])].iloc[10:].copy()
    training["label"] = random.random(len(training)) < 0.02 * np.exp(1.2 * risk[training["unit"]])
    training = training[training["label"] | (random.random(len(training)) < 0.1)]
    return {
        "scores": pd.concat([scores, rescored]).sample(frac=1, random_state=1).reset_index(drop=True),
        "events": events,
        "messages": pd.concat([messages, earlier]),
        "arms": arms,
        "training": training[["unit", "tied", "label", "steady", "plan"]],
    }


def model(score, **options):
    scores = {"from": "source:raw.scores", "unit": "unit", "score": score, "time": "at"} | options.pop("scores", {})
    return {"scores": scores, "outcome": "refused", "window_days": WINDOW, "label_lag_days": LAG} | options


TRAINING = {"from": "source:raw.training", "unit": "unit", "score": "tied", "label": "label"}
MODELS = {
    "tied": model(
        "tied", channels=["by_sms", "never"], top_share=0.045, reference=TRAINING,
        features=["steady", "gone", "stuck", "blip", "plan"],
    ),
    "held": model(
        "fine", channels=["confirmed"], experiment="holdout", top_share=0.04, suppresses={"fact": "messages"},
    ),
    "rival": model("weak", challenger_of="held", scores={"where": "mod(unit, 4) > 0"}),
    "masked": model("-fine", top_share=0.1, suppresses={"fact": "messages"}),
    "narrow": model("narrow", reference={"start": "2026-03-04", "end": "2026-03-06"}, features=["steady"]),
    "untimed": model("fine", top_share=0.02, scores={"time": None, "where": "number = 0"}),
    ODD_NAME: model("1", top_share=0.1, start="2026-03-12"),
    "empty": model("fine", top_share=0.1, scores={"where": "number < 0"}, features=["steady"]),
}  # fmt: skip


def declarations(models=MODELS, as_of=AS_OF):
    facts = {name: {"from": f"source:raw.{name}", "unit": "unit", "time": "at"} for name in ("events", "messages")}
    holdout = {
        "assignments": {"from": "source:raw.arms", "unit": "unit", "variant": "variant", "time": "at"},
        "variants": {"control": 1, "held": 1},
        "ramps": {str(RAMP_DAY.date()): {"control": 1, "held": 3}},
        "targeting": {"selected": "selected", "other_variants": {"control": 9, "held": 1}},
        "primary": ["refused"],
    }
    metrics = {
        "refused": {"type": "conversion", "fact": "events"},
        "by_sms": {
            "type": "conversion",
            "fact": "events",
            "where": "channel = 'sms'",
            "window_days": 3,
            "delay_days": 1,
        },
        "confirmed": {"type": "conversion", "fact": "events", "where": "confirmed = 1"},
        "never": {"type": "conversion", "fact": "events", "where": "channel = 'post'"},
        "refusals": {"type": "count", "fact": "events"},
    }
    return {
        "as_of": str(as_of),
        "facts": facts,
        "metrics": metrics,
        "experiments": {"holdout": holdout},
        "ml_models": models,
    }


def usable(raw, column):
    """Each unit's first finite score of each day."""
    rows = raw["scores"].assign(score=lambda rows: rows.eval(column), day=lambda rows: rows["at"].dt.normalize())
    rows = rows[np.isfinite(rows["score"])].sort_values("at").drop_duplicates(["unit", "day"])
    return rows[["unit", "day", "at", "score"]].reset_index(drop=True)


def judged(raw, column, holdout=False, channel=None, first=0, last=WINDOW - 1, confirmed=False):
    rows = usable(raw, column)
    rows = rows[rows["day"] + pd.Timedelta(days=last + LAG) < pd.Timestamp(AS_OF)]
    events = raw["events"] if channel is None else raw["events"][raw["events"]["channel"] == channel]
    pairs = rows.reset_index().merge(events, on="unit", suffixes=("", "_event"))
    is_inside = (pairs["at_event"].dt.normalize() - pairs["day"]).dt.days.between(first, last)
    pairs = pairs[is_inside & (pairs["at_event"] >= pairs["at"])]
    if confirmed:
        labels = pairs.groupby("index")["confirmed"].max()
        rows, pairs = rows.drop(labels.index[labels.isna()]), pairs[pairs["confirmed"] == 1]
    rows = rows.assign(label=rows.index.isin(pairs["index"]), weight=1.0)
    if holdout:
        rows = rows.merge(raw["arms"].rename(columns={"at": "entry"}), on="unit", how="left")
        is_touched = rows["entry"] <= rows["day"] + pd.Timedelta(days=last)
        rows["weight"] = np.where(is_touched, (rows["variant"] == "control") / rows["chance"], 1)
    return rows[rows["weight"] > 0]
