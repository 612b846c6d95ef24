version: 2

# A series is a set of scored rows that are ranked together: a model in production, its reference table, or one side
# of a challenge. The int_ models exist only where a model is declared.
models:
  - name: liftline__top_units
    description: >
      The list to act on: each day's top share of each model that has a `top_share`, today included. One row per model,
      day and unit. A day is published once, and no later build rewrites it, not even with --full-refresh.
    columns:
      - name: model
        description: The model's name.
      - name: day
        description: The day of the score in `liftline__timezone`. For scores with no time, the day of publication.
      - name: unit_id
        description: The unit's id, as text.
      - name: score
        description: The unit's earliest finite score of that day.
      - name: rank
        description: 1 for the highest score. Ties go by a hash of the id that is the same on every warehouse.
      - name: scored_units
        description: How many units had a score that day.
      - name: scored_at
        description: The moment of the score, in UTC. Null if the scores have only a date, or no time.

  - name: liftline__lift_curves
    description: >
      What each top share holds. One row per model, outcome, grain, period and top share, for days whose labels are
      complete. Units tied at the cut-off count pro rata. With `experiment`, only untreated units count, weighted by
      the split.
    columns:
      - name: model
        description: The model's name.
      - name: outcome
        description: The metric that the model is judged on, its `outcome` or one of its `channels`.
      - name: grain
        description: >
          `day`, `week`, `all` or `reference`; or `early`, `recent` or `latest`, for the first fortnight, the last
          fortnight and the last seven days. The rows of a period's days are ranked together.
      - name: period
        description: The day, or the week's Monday. Null for the other grains.
      - name: top_share
        description: Each whole percent from 0.01 to 1, and the model's own `top_share`.
      - name: lift
        description: The rate of the outcome in the top share, as a multiple of everyone's. Null with no positives.
      - name: precision
        description: The rate of the outcome in the top share.
      - name: recall
        description: The share of all positives that are in the top share. Null with no positives.
      - name: threshold
        description: The lowest score in the top share.
      - name: mean_score
        description: The mean score in the top share.

  - name: int_liftline__label_counts
    description: Counts of yes, no and blank labels, if any is blank. One row per fact, measure and day.
    columns:
      - name: fact
        data_tests: [not_null]

  - name: int_liftline__label_readings
    description: >
      Whether a blank label is unknown or a no, and what the labels are like on the days with no more than the overall
      share of blanks. One row per fact and measure.
    columns:
      - name: fact
        data_tests: [not_null]

  - name: int_liftline__scored_days
    description: >
      Each day's outcome window, whether it counts yet, and hashes of what its figures depend on. One row per series,
      outcome and day.
    columns:
      - name: is_counted
        data_tests: [not_null]

  - name: int_liftline__score_periods
    description: The days that are ranked together. One row per series, outcome, grain and period.

  - name: int_liftline__score_stamps
    description: What each incremental monitoring table should be built from. One row per scope, subject and day.

  - name: int_liftline__score_bins
    description: A fine histogram of the scores. One row per series, day and bin; scores that are not finite have no bin.

  - name: int_liftline__positives
    description: The judged scores whose unit had the outcome. One row per series, outcome and scored row.

  - name: int_liftline__blank_labels
    description: >
      The scores that are left out because their unit's label is blank, or their day has too few labels to be judged.
      One row per series, outcome, day, score and weight.

  - name: int_liftline__latest_thresholds
    description: The score at which each top share begins on the latest day. One row per model and top share.

  - name: int_liftline__score_places
    description: >
      The weight at and above each score that is a positive's or a cut-off. One row per series, grain, period, outcome
      and score.

  - name: int_liftline__ranking_sums
    description: >
      The sums behind ROC AUC, average precision, lift and their intervals. One row per series, outcome, grain and
      period.

  - name: int_liftline__reference_cells
    description: >
      The reference's deciles, or its 20 commonest categories. One row per model, feature and cell. Feature 0 is the
      score, feature -1 the range of its histogram, and feature -2 the steps of its upper tail.

  - name: int_liftline__score_profiles
    description: Counts in the reference's cells. One row per series, day, feature and cell.

  - name: int_liftline__suppression
    description: >
      Counts of units and of messages, on the list and off it. One row per model, day of a list, arm, item and its day.

  - name: int_liftline__waiting_lists
    description: >
      The days whose list is not published, because far fewer units than usual have a score. One row per model and day.
