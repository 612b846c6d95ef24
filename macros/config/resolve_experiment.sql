{# Adds to a checked experiment what the models need: its inputs, unit details, slots and metrics. #}
{% macro resolve_experiment(place, name, experiment, sound, inputs, errors) %}
    {% set is_timed = experiment.assignments.time is not none %}
    {% if not is_timed %}
        {% do experiment.update({'start': none, 'end': none, 'ramps': {}, 'design': 'fixed'}) %}
    {% endif %}
    {% do experiment.update({
        'name': name,
        'is_timed': is_timed,
        'design': experiment.design or ('fixed' if experiment.end else 'sequential'),
        'design_is_stated': experiment.design is not none,
        'experiment_key': name if experiment.assignments.experiment else '',
        'accept': dict(experiment.accept.items() | selectattr(1)),
        'metrics': [],
        'slots': [],
        'covariates': [],
    }) %}

    {% for role, key in [('primary', 'primary'), ('secondary', 'secondary'), ('guardrail', 'guardrails')] %}
        {% for entry in experiment.pop(key) %}
            {% do liftline.resolve_metric(place, experiment, role, entry, sound, inputs, errors) %}
        {% endfor %}
    {% endfor %}
    {% do liftline.refuse_untestable_guardrails(place, experiment, errors) %}
    {% if errors %}{% do return(none) %}{% endif %}
    {% do liftline.choose_covariates(experiment) %}
    {% do liftline.choose_quarters(experiment) %}

    {% set details = {} %}
    {% for column in experiment.segments %}
        {% do details.update({'segment_' ~ loop.index: {'place': place ~ '.segments', 'text': column, 'read_as': 'text'}}) %}
    {% endfor %}
    {% for column in experiment.drivers %}
        {% do details.update({'driver_' ~ loop.index: {'place': place ~ '.drivers', 'text': column, 'read_as': 'text'}}) %}
    {% endfor %}
    {% for column in experiment.covariates %}
        {% do details.update({'covariate_' ~ loop.index: {'place': place ~ ', covariate', 'text': column, 'read_as': 'number'}}) %}
    {% endfor %}
    {% for name, option, read_as in [('is_selected', 'selected', 'condition'), ('score', 'score', 'number')] if (experiment.targeting or {}).get(option) %}
        {% do details.update({name: {'place': place ~ '.targeting.' ~ option, 'text': experiment.targeting[option], 'read_as': read_as}}) %}
    {% endfor %}
    {% do liftline.resolve_unit_inputs(place, experiment, details, inputs, errors) %}
{% endmacro %}


{# No variant ships until each guardrail is tested, and ranks cannot be compared period by period. #}
{% macro refuse_untestable_guardrails(place, experiment, errors) %}
    {% set has_periods = experiment.ramps or 'sample_ratio_over_time' in experiment.accept %}
    {% for metric in experiment.metrics if has_periods and metric.role == 'guardrail' and metric.test in ['quantile', 'mann_whitney'] %}
        {% do errors.append(place ~ ': the guardrail `' ~ metric.name ~ '` can never be tested, because its test compares ranks and '
            ~ 'the split changes over time; guard a mean or a share instead, and list this one under `secondary`') %}
    {% endfor %}
{% endmacro %}


{# Resolves the assignments and the attributes. A detail comes from the attributes only if they alone have it. #}
{% macro resolve_unit_inputs(place, experiment, details, inputs, errors) %}
    {% set tables = {} %}
    {% for kind in ['assignments', 'attributes'] if experiment[kind] %}
        {% do tables.update({kind: liftline.resolve_input(place ~ '.' ~ kind, kind, experiment[kind], errors)}) %}
    {% endfor %}
    {% if errors %}{% do return(none) %}{% endif %}

    {% for name, detail in details.items() %}
        {% set table = liftline.table_with(detail.text, tables) %}
        {% set column = liftline.resolve_column(detail.place, table['from'], detail.text, detail.read_as, errors) %}
        {% if name == 'score' %}{% do liftline.refuse_unit_id(detail.place, table, column, errors) %}{% endif %}
        {% do table.details.update({name: column}) %}
    {% endfor %}
    {% if experiment.stratify %}
        {% set name = 'segment_' ~ (experiment.segments | length + 1) %}
        {% set table = liftline.table_with(experiment.stratify[0], tables) %}
        {% do table.details.update({name: liftline.resolve_strata(place ~ '.stratify', table, experiment.stratify, errors)}) %}
        {% do details.update({name: {'read_as': 'text'}}) %}
    {% endif %}

    {% for kind, table in tables.items() %}
        {% set key = kind ~ ':' ~ liftline.digest(table) %}
        {% do inputs.update({key: dict(table, name=key)}) %}
        {% do experiment.update({kind: key}) %}
    {% endfor %}
    {% set read_as = details.values() | map(attribute='read_as') %}
    {% do experiment.update({'details': dict(zip(details, read_as))}) %}
{% endmacro %}


{% macro table_with(column, tables) %}
    {% for table in tables.values() if column | lower in liftline.columns_of(table['from']) %}
        {% do return(table) %}
    {% endfor %}
    {% do return(tables.assignments) %}
{% endmacro %}


{# The columns under `stratify`, joined into one. It is stored as one more segment, after those that are listed. #}
{% macro resolve_strata(place, table, texts, errors) %}
    {% set values = [] %}
    {% for text in texts %}
        {% set column = liftline.resolve_column(place, table['from'], text, 'text', errors) %}
        {% if column %}{% do values.append('coalesce(' ~ liftline.read_column(column) ~ ", '')") %}{% endif %}
    {% endfor %}
    {% do return({'sql': '(' ~ values | join(" || '|' || ") ~ ')', 'kind': 'text', 'read_as': 'text'}) %}
{% endmacro %}


{# What CUPED regresses each metric on. The number of co-moments grows with the square of this list. #}
{% macro choose_covariates(experiment) %}
    {% set with_past = experiment.slots | selectattr('has_past') | map(attribute='number') | list %}
    {% set shared = with_past[:8 if experiment.slots | length <= 20 else 2] %}
    {% for metric in experiment.metrics %}
        {% set covariates = [] %}
        {% for number in (metric.slots | select('in', with_past) | list + shared) | unique %}
            {% do covariates.append('past_' ~ number) %}
        {% endfor %}
        {% if with_past %}{% do covariates.append('seen_before') %}{% endif %}
        {% if metric.covariate %}
            {% set column = 'covariate_' ~ (experiment.covariates.index(metric.covariate) + 1) %}
            {% do covariates.extend([column, column ~ '_missing']) %}
        {% endif %}
        {% do metric.update({'covariates': covariates}) %}
    {% endfor %}
{% endmacro %}


{# The first primary's window in four parts, as first and last day numbers, to show whether its effect fades. #}
{% macro choose_quarters(experiment) %}
    {% set metric = experiment.metrics[0] %}
    {% set slot = experiment.slots[0] %}
    {% set days = (slot.last_day_number or 0) - slot.first_day_number + 1 %}
    {% set quarters = [] %}
    {% for quarter in range(4) if days >= 4 and metric.type in ['sum', 'count', 'conversion'] %}
        {% do quarters.append([slot.first_day_number + quarter * days // 4, slot.first_day_number + (quarter + 1) * days // 4 - 1]) %}
    {% endfor %}
    {% do experiment.update({'quarters': quarters}) %}
{% endmacro %}
