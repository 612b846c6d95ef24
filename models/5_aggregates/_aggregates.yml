version: 2

models:
  - name: int_liftline__moments
    description: >
      Means and population covariances of values and covariates. One row per experiment, variant, selection, entry
      day, segment and segment value.

  - name: int_liftline__daily_moves
    description: >
      Moments of the running totals that units left and reached. One row per experiment, variant, stratum, input,
      day and slice of the units.

  - name: int_liftline__daily_groups
    description: >
      The groups of values that join or leave a daily series. One row per metric and cohort, and two per metric and
      row of moves.

  - name: int_liftline__daily_stats
    description: >
      Means and population variances with data through each day, for the last 1,000 days. One row per experiment,
      metric, variant, basis, stratum and day. Stratum 0 pools all.

  - name: int_liftline__value_counts
    description: >
      The distribution of mature units' values, binned past 2,000 distinct ones. One row per experiment, metric,
      variant and value or bin.

  - name: int_liftline__quantiles
    description: Exact quantiles of mature units' values. One row per experiment, quantile metric and variant.

  - name: int_liftline__buckets
    description: >
      Means in 200 hashed buckets of units, for resampling. One row per experiment, variant, tier of maturity and
      bucket.

  - name: int_liftline__overlaps
    description: >
      The first primary among units that are also in another experiment. One row per experiment, variant, entry day,
      other experiment and other variant.

  - name: int_liftline__fact_coverage
    description: >
      A fact's first day, now and in any earlier build, its closed days, and, if none of its rows falls in a window,
      how its ids compare with the units'. One row per experiment and fact.

  - name: int_liftline__fact_volumes
    description: >
      A fact's rows in and around an experiment's windows. One row per experiment, fact, part (all its rows, or a
      measure of a primary or a guardrail) and day with rows.

  - name: int_liftline__returns
    description: >
      Units seen again after their entry day, also after `end`. One row per experiment, day, first variant, variant
      seen, and whether their windows were open.

  - name: int_liftline__plan_history
    description: >
      Each version of an experiment's analysis plan, and how many units had entered by then. One row per experiment
      and revision. Rows are only added.

  - name: int_liftline__whole_builds
    description: >
      What the last whole build of each experiment read and stored. One row per experiment and input, with the number
      of raw rows, their first and last day, and a checksum of the experiment's aggregates. Archiving compares these
      with the tables as they then stand.
