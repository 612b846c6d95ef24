version: 2

models:
  - name: liftline__units
    description: >
      The units that are analysed. One row per experiment and unit. Units that are ineligible or in two variants are
      left out, as are archived experiments.
    columns:
      - name: experiment
        description: The experiment's name.
      - name: unit_id
        description: The unit's id, as text.
      - name: variant
        description: The variant, spelt as it was declared.
      - name: entered_at
        description: The moment of entry, in UTC. Null if the assignments have only a date, or no time.
      - name: entry_day
        description: The day of entry in `liftline__timezone`. Null if the assignments have no time.
      - name: is_selected
        description: Whether the targeting model picked the unit. True where there is no `targeting`.

  - name: liftline__unit_metrics
    description: >
      Each unit's value, worked out when it is read. One row per experiment, unit and metric. Archived experiments are
      left out.
    columns:
      - name: experiment
        description: The experiment's name.
      - name: unit_id
        description: The unit's id, as text.
      - name: variant
        description: The variant, spelt as it was declared.
      - name: metric
        description: The metric's name.
      - name: value
        description: >
          The value over the window so far, after any cap; 0 with no rows. For a ratio it is the numerator, and for a
          quantile the value of its `of`.
      - name: denominator
        description: A ratio's denominator, after any cap. Null for other metrics.
      - name: is_mature
        description: Whether the window has closed within the complete data. A stop closes every window.

  - name: liftline__group_stats
    description: >
      The latest statistics of every metric but ratios and quantiles. One row per experiment, metric, variant and
      basis that has units. With `targeting`, only selected units count.
    columns:
      - name: experiment
        description: The experiment's name.
      - name: metric
        description: The metric's name.
      - name: variant
        description: The variant, spelt as it was declared.
      - name: basis
        description: >
          Either `mature` (units whose window has closed) or `provisional` (all units, with what they have done so
          far).
      - name: units
        description: The number of units, those with no rows included.
      - name: total
        description: The sum of the units' values.
      - name: mean
        description: The mean value of a unit.
        data_tests: [not_null]
      - name: variance
        description: The sample variance of the units' values. Null with one unit.

  - name: liftline__ratio_stats
    description: >
      What the delta method needs for a ratio. One row per experiment, ratio metric, variant and basis that has units.
      With `targeting`, only selected units count.
    columns:
      - name: experiment
        description: The experiment's name.
      - name: metric
        description: The metric's name.
      - name: variant
        description: The variant, spelt as it was declared.
      - name: basis
        description: >
          Either `mature` (units whose window has closed) or `provisional` (all units, with what they have done so
          far).
      - name: units
        description: The number of units, those with no rows included.
      - name: ratio
        description: The numerator's total over the denominator's. Null if that is 0.
      - name: numerator_mean
        description: The mean numerator of a unit.
      - name: denominator_mean
        description: The mean denominator of a unit.
        data_tests: [not_null]
      - name: numerator_variance
        description: The sample variance of the numerator. Null with one unit.
      - name: denominator_variance
        description: The sample variance of the denominator. Null with one unit.
      - name: covariance
        description: The sample covariance of the two. Null with one unit.

  - name: liftline__daily_lift
    description: >
      Each variant against the control, unadjusted and restated from all that is now known. One row per experiment,
      metric, variant, basis and date on which both have units. Quantiles and experiments with no time have none. With
      `targeting`, only selected units count.
    columns:
      - name: experiment
        description: The experiment's name.
      - name: metric
        description: The metric's name.
      - name: variant
        description: The variant that is compared with the control.
      - name: basis
        description: >
          Either `mature` (units whose window has closed) or `provisional` (all units, with what they have done so
          far).
      - name: date
        description: The row uses data through this day.
        data_tests: [not_null]
      - name: control_units
        description: The number of units in the control.
      - name: variant_units
        description: The number of units in the variant.
      - name: control_mean
        description: The control's mean, or its ratio. Null if a ratio's denominator is 0.
      - name: variant_mean
        description: The variant's mean, or its ratio. Null if a ratio's denominator is 0.
      - name: difference
        description: The variant's mean minus the control's.
      - name: lift
        description: The difference over the absolute control mean, so that 0.05 is 5%. Null if that mean is 0.

  - name: liftline__problems
    description: >
      Faults in the declarations. One row per fault. The test `liftline__declarations_are_sound` fails if there is
      any.
    columns:
      - name: subject
        description: The experiment, ML model or plan that the fault keeps out. Null for a fault elsewhere.
      - name: message
        description: The place of the fault, and how to mend it.

  - name: liftline__build
    description: The last model of a build, which tells `liftline report` what to read. One row per query.
    columns:
      - name: name
        description: The name of the query's result.
        data_tests: [unique]
      - name: query
        description: SQL that gives a table of aggregates.
      - name: format_version
        description: The layout of the stored tables. The report refuses one that it does not know.
      - name: built_for
        description: The dbt project, target and schema, joined by slashes.
      - name: home_database
        description: The database that holds this table. Null where the warehouse has none.
      - name: home_schema
        description: The schema that holds this table.
