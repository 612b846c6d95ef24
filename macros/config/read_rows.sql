{# One row for each part of each input that an experiment reads. #}
{% macro read_rows(definitions) %}
    {% set never = liftline.last_date() %}
    {% set rows = [] %}
    {% for experiment in definitions.experiments.values() %}
        {% set names = [experiment.assignments, experiment.attributes] + experiment.slots | map(attribute='input') | list %}
        {% for name in names | select | unique(case_sensitive=true) %}
            {% set input = definitions.inputs[name] %}
            {% set slots = experiment.slots | selectattr('input', 'eq', name) | list %}
            {% set blanks = experiment.get('blanks', []) | selectattr('input', 'eq', name) | list %}
            {% set measures = input.measures if input.key else (slots + blanks) | map(attribute='measure') | unique %}
            {% set parts = [experiment.experiment_key] if input.kind == 'assignments' else [''] + measures | list %}
            {% set days_after_end = slots | map(attribute='last_day_number') | reject('none') | max | default(0) %}
            {% set facts = [
                input.kind, input['from'], experiment.is_timed and input.time is not none,
                input.key is not none, slots | selectattr('type', 'eq', 'change') | list | length > 0,
                input.kind == 'attributes' and input.where is not none, liftline.needs_moment(experiment, input, definitions),
                experiment.start or liftline.first_date(), liftline.shift_date(experiment.end, days_after_end) if experiment.end else never,
                experiment.stopped or never, experiment.lookback_days, liftline.last_day_number(slots),
                experiment.unit_type or '', experiment.slots | selectattr('cap') | list | length > 0, experiment.units_hash, experiment.hash,
                experiment.get('as_of_limit', never),
            ] %}
            {% for part in parts %}{% do rows.append([experiment.name, name, part] + facts) %}{% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows({
        'experiment': 'text', 'input': 'text', 'declared_part': 'text',
        'kind': 'text', 'table_name': 'text', 'is_timed': 'boolean',
        'has_key': 'boolean', 'has_baseline': 'boolean',
        'decides_eligibility': 'boolean', 'needs_moment': 'boolean',
        'start_day': 'date', 'last_day': 'date',
        'stopped_day': 'date', 'lookback_days': 'integer', 'last_day_number': 'integer',
        'unit_type': 'text', 'is_capped': 'boolean', 'units_hash': 'text', 'totals_hash': 'text',
        'as_of_limit': 'date',
    }, rows)) %}
{% endmacro %}


{# Whether the moment of entry divides a fact's rows on the entry day: only if both sides have a time of day. #}
{% macro needs_moment(experiment, input, definitions) %}
    {% set times = [input.time, definitions.inputs[experiment.assignments].time] | select | rejectattr('kind', 'eq', 'date') %}
    {% do return(input.kind == 'fact' and times | list | length == 2) %}
{% endmacro %}


{# When the last window of a unit's primaries and guardrails closes, and the last day on which any unit's can.
   Plans have one variant, and tables with no time have no windows, so neither has a row. #}
{% macro deciding_windows(experiments) %}
    {% set rows = [] %}
    {% for experiment in experiments if experiment.is_timed and 'plan' not in experiment %}
        {% set numbers = experiment.metrics | rejectattr('role', 'eq', 'secondary') | sum(attribute='slots', start=[]) %}
        {% set slots = experiment.slots | selectattr('number', 'in', numbers) | list %}
        {% set days = slots | map(attribute='last_day_number') | reject('none') | max | default(0) %}
        {% set until = slots | map(attribute='until') | select | max | default(liftline.first_date()) %}
        {% set last_day = liftline.shift_date(experiment.end, days) if experiment.end else liftline.last_date() %}
        {% do rows.append([experiment.name, days, until, last_day]) %}
    {% endfor %}
    {% do return(liftline.literal_rows(
        {'experiment': 'text', 'closes_after_days': 'integer', 'closes_not_before': 'date', 'last_closing_day': 'date'}, rows
    )) %}
{% endmacro %}


{# What each fact's declaration says about days with no rows. `closed_days` is a JSON list. `rows_hash` changes with
   any edit that can move the fact's first day, and not with its measures. #}
{% macro fact_calendars(definitions) %}
    {% set rows = [] %}
    {% for fact in definitions.inputs.values() if fact.kind == 'fact' %}
        {% set expressions = [fact.unit, fact.time, fact.where] | select | map(attribute='sql') | list %}
        {% set rows_hash = liftline.digest([fact['from'], expressions, definitions.settings.timezone]) %}
        {% do rows.append([fact.name, rows_hash, fact.sparse, tojson(fact.closed_days)]) %}
    {% endfor %}
    {% do return(liftline.literal_rows(
        {'input': 'text', 'rows_hash': 'text', 'is_sparse': 'boolean', 'closed_days': 'text'}, rows
    )) %}
{% endmacro %}
