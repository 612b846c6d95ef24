version: 2

models:
  - name: int_liftline__fingerprints
    description: >
      A count and a sum of hashes of the raw rows, which show what changed. One row per input, part (a measure or an
      experiment), variant, day and day of loading.

  - name: int_liftline__clock
    description: >
      The day before which data is read, and how far each input is loaded, going by its volume of rows. One row per
      input, or one row if there is none.
    columns:
      - name: input
        data_tests: [unique]

  - name: int_liftline__reads
    description: >
      Which days an experiment reads, and how many rows it keeps and drops. One row per experiment, input and part.

  - name: int_liftline__input_stamps
    description: >
      Hashes that change when entries, returns or a fact's daily sums must be redone. One row per scope, experiment or
      fact, and day.

  - name: int_liftline__first_days
    description: >
      A record of the first day on which each fact has had rows, which outlasts their expiry. One row per fact and
      definition of its rows, and another whenever a build finds an earlier day.

  - name: int_liftline__fact_days
    description: >
      The sums of a fact's additive measures, shared by all experiments. One row per fact, unit and day with rows.
