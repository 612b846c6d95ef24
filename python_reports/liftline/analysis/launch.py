"""The day on which an experiment really began, whatever stray rows came before it."""

from collections.abc import Mapping
from datetime import date, timedelta

NEGLIGIBLE = 0.1  # of a usual day's entrants
WEEK = 7
# More than both of these could be a test in its own right, whose verdict a later surge must not take back.
MOST_STRAY_UNITS = 200
MOST_STRAY_SHARE = 0.01  # of a day's entrants


def launch_day(arrivals: Mapping[date, int]) -> date:
    """The first entry day after any trickle, such as testers leave. It depends on no outcome.

    Earlier entrants are a trickle if they came at under a tenth of the next week's rate, and are few in all.
    """
    days = sorted(arrivals)
    launch, earlier_units = days[0], 0
    for day in days:
        week = [day + timedelta(offset) for offset in range(min(WEEK, (days[-1] - day).days + 1))]
        rate = sum(arrivals.get(later, 0) for later in week) / len(week)
        few = min(rate, max(MOST_STRAY_UNITS, MOST_STRAY_SHARE * rate))
        is_trickle = earlier_units < min(few, NEGLIGIBLE * rate * (day - launch).days)
        if is_trickle and arrivals[day] >= NEGLIGIBLE * rate:
            launch, earlier_units = day, 0
        earlier_units += arrivals[day]
    return launch
