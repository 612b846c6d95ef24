version: 2

models:
  - name: int_liftline__definitions
    description: >
      The checked declarations as JSON, and the problems found in them. One row per setting, input, experiment, ML
      model or problem.

  - name: int_liftline__ledger
    description: >
      What each table was built from. One row per model, per archived or faulty experiment, and per model, subject and
      stamped day. No build replaces it.
