"""Whether the raw rows were fit to use."""

from collections.abc import Iterator

from liftline import wording
from liftline.analysis.checks.facts import daily_rows, fact_reads, input_name, matched_rows
from liftline.analysis.evidence import Evidence
from liftline.analysis.results import Check


def unknown_variants(evidence: Evidence) -> Check:
    read = next(row for row in evidence.rows("reads") if row.kind == "assignments")
    name = f"the variant “{read.unknown_variant}”" if read.unknown_variant else "variants"
    message = (
        f"Left out: {wording.counted(read.unknown_rows, 'assignment row')} with {name} not declared. "
        "If they belong to the experiment, add them under `variants`."
    )
    return _counted(evidence, "unknown_variants", read.unknown_rows, "Every variant in the data is declared.", message)


def dropped_rows(evidence: Evidence) -> Check:
    parts, total = [], 0
    for read in sorted(evidence.rows("reads"), key=lambda read: (read.input, read.part)):
        if read.dropped_rows:
            is_value = read.kind == "fact" and read.part != ""
            missing = "unit, time or variant" if read.kind == "assignments" else "unit or time"
            cause = "whose value is not finite" if is_value else f"with no {missing}"
            parts.append(f"{wording.counted(read.dropped_rows, 'row')} of {input_name(read)} {cause}")
            total += read.dropped_rows
    message = f"Left out: {wording.listed(parts)}. They bias a variant that has more of them. Mend their source."
    return _counted(evidence, "dropped_rows", total, "No row had to be left out.", message)


def freshness(evidence: Evidence) -> Iterator[Check]:
    experiment = evidence.experiment
    for read in fact_reads(evidence):
        if not read.is_timed:
            continue
        ends = [
            evidence.window(m).series_through for m in experiment.metrics if read.input in {s.input for s in m.slots}
        ]
        needed = min(read.read_through, max(filter(None, ends), default=read.read_through))
        name, last = input_name(read), read.last_loaded_day
        ending = f"The last row of {name} is from {wording.day(last)}" if last else f"There is no row of {name} yet"
        if last and any(day > last for day in daily_rows(evidence, read)):
            ending = f"There are only stray rows of {name} after {wording.day(last)}"
        is_stalled = read.complete_through < needed
        message = f"{name} is complete through {wording.day(needed)}."
        if is_stalled:
            message = (
                f"{ending}, though other inputs run to {wording.day(read.known_through)}. No window closes on the "
                "missing days. Check its load; if its events are just rare, set `sparse: true` on the fact."
            )
        elif last is None or last < needed:
            message = f"{ending}. The days from then to {wording.day(needed)} are taken to be complete and empty."
        yield Check(
            subject=experiment.name,
            check="freshness",
            about=name,
            status="warn" if is_stalled else "pass",
            count=(needed - last).days if is_stalled and last else None,
            message=message,
        )


def missing_baseline(evidence: Evidence) -> Iterator[Check]:
    for metric in evidence.experiment.metrics:
        for slot in (slot for slot in metric.slots if slot.type == "change"):
            count = sum(evidence.units.values()) - matched_rows(evidence).get(f"baselines:{slot.number}", 0)
            message = (
                f"{wording.counted(count, 'unit')} had no row before entry, so their change counts from 0. "
                "If they did not start from 0, load the earlier rows."
            )
            healthy = "Every unit had a row before entry."
            yield _counted(evidence, "missing_baseline", count, healthy, message, about=metric.name)


def exposed_before_start(evidence: Evidence) -> Iterator[Check]:
    if evidence.experiment.start:
        count = sum(cohort.exposed_before_start for cohort in evidence.cohorts)
        message = (
            f"{wording.counted(count, 'unit')} had a variant before the start. Their pre-period ends before that, "
            "but their windows miss the first days of the effect. Check that `start` is right."
        )
        yield _counted(evidence, "exposed_before_start", count, "No unit had a variant before the start.", message)


def _counted(
    evidence: Evidence,
    name: str,
    count: int,
    healthy: str,
    fault: str,
    about: str | None = None,
) -> Check:
    return Check(
        subject=evidence.experiment.name,
        check=name,
        about=about,
        status="warn" if count else "pass",
        count=count,
        message=fault if count else healthy,
    )
