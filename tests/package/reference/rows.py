"""Reads raw rows one at a time."""

import math
import re
from collections import Counter, namedtuple
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
NO_DAY = date(1900, 1, 1)

Row = namedtuple("Row", "unit day moment is_wanted raw")

# The scenario's SQL expressions. A condition that is null does not hold.
_EXPRESSIONS = {
    "status = 'paid'": lambda row: row["status"] == "paid",
    "quantity * price": lambda row: row["quantity"] * row["price"],
    "price > 20": lambda row: row["price"] > 20,
    "not is_bot": lambda row: row["is_bot"] is False,
    "not is_staff": lambda row: row["is_staff"] is False,
    "plan <> 'shut'": lambda row: row["plan"] != "shut",
}


def evaluate(text, raw):
    return raw[text] if text in raw else _EXPRESSIONS[text](raw)


def holds(condition, raw):
    return condition is None or bool(evaluate(condition, raw))


def number(value):
    return float(value) if value is not None and math.isfinite(value) else None


def label(value):
    return None if value is None else str(value).strip().lower() or None


def read_rows(scenario, spec, unit_type=None):
    """A table's rows. A DATE has no moment, and a table with no time has all its rows on NO_DAY."""
    zone = ZoneInfo(scenario.declarations.get("timezone", "UTC"))
    unit_column = spec["unit"][unit_type] if isinstance(spec["unit"], dict) else spec["unit"]
    rows = []
    for raw in scenario.tables[spec["from"].removeprefix("source:raw.")].records():
        day, moment = raw[spec["time"]] if "time" in spec else NO_DAY, None
        if isinstance(day, datetime):
            moment = day.replace(tzinfo=day.tzinfo or UTC)
            day = moment.astimezone(zone).date()
        unit = label(raw[unit_column])
        rows.append(Row(unit and re.sub(r"\.0$", "", unit), day, moment, holds(spec.get("where"), raw), raw))
    return rows


def in_order(rows):
    usable = [row for row in rows if row.unit and row.day]
    return sorted(usable, key=lambda row: (row.day, row.moment.timestamp() if row.moment else 0))


def is_before(row, other):
    return row.moment < other.moment if row.moment and other.moment else row.day < other.day


def counted_rows(rows, key):
    """The rows of a fact that pass `where`, and of those with one key the earliest."""
    seen, kept = set(), []
    for row in in_order(rows):
        value = row.raw[key] if key else None
        if row.is_wanted and (value is None or value not in seen):
            seen.add(value)
            kept.append(row)
    return kept


def last_loaded_day(rows, before):
    """The last day with rows, leaving out any strays at the end."""
    counts = Counter(row.day for row in rows if row.day and NO_DAY < row.day < before)
    days = sorted(counts)
    for position in range(max(1, len(days) - 15), len(days) - 1):
        day, earlier = days[position], days[:position][-7:]
        later = [counts[each] for each in days[position + 1 :]]
        usual = min(counts[day], sum(counts[each] for each in earlier) / (day - earlier[0]).days)
        due = usual * (days[-1] - day).days
        if (later == [1] and due > 20) or (sum(later) < due / 20 and max(later) < usual / 5):
            return day
    return max(days, default=NO_DAY)
