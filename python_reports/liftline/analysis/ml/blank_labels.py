"""The check `blank_labels`: how blanks were read, and what was left out for them."""

from collections.abc import Iterator
from typing import Any

from liftline import wording
from liftline.analysis.ml.evidence import Evidence
from liftline.analysis.ml.phrases import span
from liftline.analysis.results import Check, Status

WARN_BLANK_SHARE = 0.05
STRAY_NOES = 0.01  # for each blank; with more, it is in doubt that a blank means no


def blank_label_checks(evidence: Evidence) -> Iterator[Check]:
    for outcome in evidence.outcomes:
        days = evidence.days(outcome)
        if not days or not days[0].fact_blank_rows:
            continue
        found = _read_as_unknown(evidence, outcome) if days[0].are_blanks_unknown else _read_as_no(days[0])
        if found:
            status, count, message = found
            about = None if outcome == evidence.outcome else outcome
            yield Check(
                subject=evidence.name, check="blank_labels", about=about, status=status, count=count, message=message
            )


def _read_as_no(day: Any) -> tuple[Status, int, str]:
    yeses, noes, blanks = int(day.fact_yes_rows), int(day.fact_no_rows), int(day.fact_blank_rows)
    message = (
        f"A blank label is read as no, because the fact seldom or never says no in another way: its rows have "
        f"{yeses:,} yes, {noes:,} no and {blanks:,} blank. If a blank means unknown, leave those units out with "
        "`where` on the scores. If it means no, you can say so in the metric's `where`, with `coalesce`."
    )
    return "warn" if noes > STRAY_NOES * blanks else "pass", 0, message


def _read_as_unknown(evidence: Evidence, outcome: str) -> tuple[Status, int, str] | None:
    overall, unlabelled = evidence.latest("all", outcome), evidence.unlabelled_days(outcome)
    latest = evidence.latest("latest", outcome) or overall
    count = overall.blank_labels if overall else 0
    if not count and not unlabelled:
        return None
    sentences, is_recent = ["A blank label is read as unknown, because the fact also says no."], False
    if unlabelled:
        is_recent = not latest or not latest.first_day or max(unlabelled) >= latest.first_day
        sentences.append(
            f"Not judged: {wording.counted(len(unlabelled), 'day')} {span(min(unlabelled), max(unlabelled))}, with "
            "far more blanks than usual, and known labels that are absent or unlike the other days'."
        )
    share = latest.blank_labels / max(1, latest.blank_labels + latest.units) if latest else 0
    if count and latest:
        sentences.append(
            f"Left out: {wording.counted(count, 'score')} whose label is blank, among them {wording.share(share)} of "
            f"those {span(latest.first_day, latest.last_day)}. The figures hold if labels are missing at random."
        )
    sentences.append(
        "If labels come late, raise `label_lag_days`. If a blank means no, say so in the metric's `where`, with "
        "`coalesce`."
    )
    return "warn" if is_recent or share >= WARN_BLANK_SHARE else "pass", count, " ".join(sentences)
