version: 2

models:
  - name: int_liftline__entry_day_rows
    description: >
      What a unit did on its entry day from the moment of entry. One row per experiment, unit and fact, where both
      sides have a time of day.

  - name: int_liftline__steps
    description: >
      Distinct counts and changes, as amounts that can be added. One row per experiment, unit, slot, day and period
      (window or past), and one per baseline.

  - name: int_liftline__unit_totals
    description: >
      Uncapped totals over the window and the pre-period. One row per experiment and unit that is mature for some
      metric.

  - name: int_liftline__caps
    description: >
      The size at which each capped slot is limited, above and below 0. One row per experiment and half of its
      targeting.

  - name: int_liftline__unit_values
    description: >
      Totals with caps applied, and covariates. For the checks of primaries, `removed_` is what a cap took off, and
      `known_` is 0 if all of the unit's rows are blank. One row per experiment and unit that is mature for some metric.
