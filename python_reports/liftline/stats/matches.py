"""Whether it is surprising that none of a fact's rows belongs to an experiment's units.

That depends on how much of the business the experiment covers and on how common the event is. Neither is known,
so both are taken to be small.
"""

LEAST_SHARE = 0.05  # of the rows that are the experiment's, and of its units that have one
SURPRISING_MATCHES = 10  # the chance of none is then exp(-10)


def is_no_match_surprising(units: int, rows: int, share_of_other_facts: float | None = None) -> bool:
    """`share_of_other_facts` is the experiment's share of the rows of a fact that does match, if there is one."""
    share_of_rows = min(LEAST_SHARE, share_of_other_facts or 1)
    return min(LEAST_SHARE * units, share_of_rows * rows) >= SURPRISING_MATCHES
