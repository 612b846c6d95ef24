# Laid over tests/support/scenario.yml.
facts:
  taps: {from: source:raw.taps, unit: user_id, time: tapped_at, loaded_at: loaded_at}

metrics:
  tapped: {type: conversion, fact: taps}
  mean_score: {type: sum, fact: survey, value: score, missing: skip, cap: 0.9}

experiments:
  checkout: {drivers: [country, prior, tier]}
  mailing: {drivers: ["mod(user_id, 3)", "mod(user_id, 50)"]}
  "It's 50%/α=\\":
    assignments: {from: source:raw.visits, unit: User ID, variant: group, time: visited_on}
    variants: {a: 1, b: 1}
    control: a
    start: 2025-03-10
    end: 2025-03-16
    window_days: 5
    primary: [spend]
    secondary: [tapped, mean_score]
  allocated: {assignments: {allocation: call}, control: none, primary: [orders]}

ml_models:
  risk:
    scores: {from: source:raw.scores, unit: user_id, score: risk, time: scored_at}
    outcome: tapped
    channels: [refunded]
    window_days: 3
    experiment: calls
    top_share: 0.1
    reference: {from: source:raw.training, unit: user_id, score: risk, label: label}
    features: [spend, plan]
    suppresses: {fact: attempts}
  rival:
    scores: {from: source:raw.scores, unit: user_id, score: spend, time: scored_at}
    outcome: tapped
    window_days: 3
    challenger_of: risk

plans:
  next:
    population: {from: source:raw.sessions, unit: user_id, time: day}
    start: 2025-03-01
    end: 2025-03-07
    window_days: 7
    metrics: [spend, bought]
    guardrails: [{metric: basket, margin: 0.2}]
    mde: 0.3

allocations:
  retention:
    population: {from: source:raw.customers, unit: user_id}
    holdout: 0.1
    tests:
      call: {share: 0.6, variants: {none: 1, call: 1}, model: risk, other_variants: {none: 3, call: 1}}
      email: {share: 0.2, variants: {control: 1, email: 1}}
  names:
    population: {from: source:raw.names, unit: Name}
    salt: it's ${spark.master}
    tests:
      spelling: {variants: {a: 1, b: 1, c: 1, d: 1, "e'": 1}}
