"""The moments of mature units, in cells by variant, entry day and segment value."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from liftline.stats import Moments, merge, stratify

_KEYS = ["variant", "entry_day", "segment_value"]


class Cell(NamedTuple):
    variant: str
    entry_day: date
    segment_value: str | None
    moments: Moments
    nonzero: float = math.nan  # the units whose `counted` variable is not 0, if that is known


class Cells:
    """One experiment's rows of `int_liftline__moments`."""

    def __init__(self, rows: pd.DataFrame) -> None:
        rows = rows.sort_values(_KEYS)
        numbers = rows.filter(regex="^(mean|cov|nonzero)_")
        self._position = {name: index for index, name in enumerate(numbers.columns)}
        self._numbers = numbers.to_numpy(dtype=float, na_value=np.nan)
        self._units = rows["units"].to_numpy(dtype=float)
        self._segments = rows["segment"].to_numpy(dtype=int)
        self._selected = rows["is_selected"].to_numpy(dtype=bool)
        self._days = rows["entry_day"].to_numpy(dtype=object)
        self._keys = [(variant, day, None if pd.isna(value) else value) for variant, day, value in rows[_KEYS].values]

    def has(self, column: str) -> bool:
        """Whether this variable was stored. An archive lacks those that were added after it froze."""
        position = self._position.get(f"mean_{column}")
        return position is not None and not np.isnan(self._numbers[:, position]).all()

    def of(
        self,
        columns: Sequence[str],
        through: date | None,
        *,
        segment: int = 1,
        selected: bool = True,
        counted: str = "",
    ) -> list[Cell]:
        """The cells that entered by `through`, with these variables. Any one segment holds every unit once."""
        if through is None or not self._keys:
            return []
        in_segment = self._segments <= 1 if segment == 1 else self._segments == segment
        rows = np.flatnonzero(in_segment & (self._selected == selected) & (self._days <= through))
        pairs = [[self._position["cov_{}__{}".format(*sorted((a, b)))] for b in columns] for a in columns]
        numbers = self._numbers[rows]
        means = numbers[:, [self._position[f"mean_{column}"] for column in columns]]
        comoments = numbers[:, pairs] * self._units[rows, None, None]
        # The first release's archives have no such counts.
        position = self._position.get(f"nonzero_{counted}")
        nonzero = np.full(rows.size, np.nan) if position is None else numbers[:, position]
        return [
            Cell(*self._keys[row], Moments(self._units[row].item(), mean, comoment), count)
            for row, mean, comoment, count in zip(rows, means, comoments, nonzero.tolist(), strict=True)
        ]


def pool(cells: Iterable[Cell], columns: int, variant: str | None = None) -> Moments:
    """All of these cells together, or those of one variant."""
    chosen = [cell.moments for cell in cells if variant in (None, cell.variant)]
    return merge(chosen) if chosen else Moments.empty(columns)


def comparable(
    cells: Sequence[Cell], periods: Mapping[date, int], control: str, variant: str
) -> tuple[Moments, Moments]:
    """The moments of the control and of a variant, weighted alike over the `periods` of their entry days."""
    width, pairs = cells[0].moments.means.size, []
    for period in sorted({periods[cell.entry_day] for cell in cells}):
        own = [cell for cell in cells if periods[cell.entry_day] == period]
        pairs.append((pool(own, width, control), pool(own, width, variant)))
    return stratify(pairs)
