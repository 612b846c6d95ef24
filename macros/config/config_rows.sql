{# The definitions as rows, so that the models can join to them. #}

{% macro definition_rows(definitions) %}
    {% set rows = [] %}
    {% for kind, items in definitions.items() if kind != 'problems' %}
        {% for name, item in items.items() %}
            {% set experiment, totals_hash = (name, item.hash) if kind == 'experiments' else ('-', none) %}
            {% do rows.append([kind, name, experiment, rows | length, tojson(item), totals_hash]) %}
        {% endfor %}
    {% endfor %}
    {% for problem in definitions.problems %}
        {% do rows.append(['problems', problem.subject, '-', rows | length, problem.message, none]) %}
    {% endfor %}
    {% do return(liftline.literal_rows(
        {'kind': 'text', 'name': 'text', 'experiment': 'text', 'ordinal': 'integer', 'definition': 'text', 'totals_hash': 'text'}, rows
    )) %}
{% endmacro %}


{% macro input_list(inputs) %}
    {% set rows = [] %}
    {% for input in inputs %}{% do rows.append([input.name, input.get('sparse', false)]) %}{% endfor %}
    {% do return(liftline.literal_rows({'input': 'text', 'is_sparse': 'boolean'}, rows)) %}
{% endmacro %}


{% macro variant_rows(experiments) %}
    {% set rows = [] %}
    {% for experiment in experiments %}
        {% for variant in experiment.variants %}
            {% do rows.append([experiment.name, variant]) %}
        {% endfor %}
    {% endfor %}
    {# The warehouse lowers both sides of a match: outside ASCII, its lower() is not Jinja's. #}
    {% set variants = liftline.literal_rows({'experiment': 'text', 'variant': 'text'}, rows) %}
    {% do return('select experiment, variant, lower(variant) as variant_key from (' ~ variants ~ ') as declared_variants') %}
{% endmacro %}


{# The strata follow the listed segments. An experiment with neither has the one segment 0, which holds everyone. #}
{% macro segment_rows(experiments, with_overall=false) %}
    {% set rows = [] %}
    {% for experiment in experiments %}
        {% set segments = experiment.segments | length + (1 if experiment.get('stratify') else 0) %}
        {% for number in range(0 if with_overall or not segments else 1, segments + 1) %}
            {% do rows.append([experiment.name, number]) %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows({'experiment': 'text', 'segment': 'integer'}, rows)) %}
{% endmacro %}


{# One row for each slot of each metric. #}
{% macro metric_rows(experiments) %}
    {% set rows = [] %}
    {% for experiment in experiments %}
        {% for metric in experiment.metrics %}
            {% set ordinal = loop.index %}
            {% for number in metric.slots %}
                {% set slot = experiment.slots[number - 1] %}
                {% do rows.append([
                    experiment.name, metric.name, ordinal, metric.type, metric.q, experiment.control, metric.series,
                    metric.slots[0], metric.slots[1] if metric.type == 'ratio' else none,
                    slot.input, slot.is_timed, slot.last_day_number, slot.until,
                ]) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows({
        'experiment': 'text', 'metric': 'text', 'ordinal': 'integer', 'metric_type': 'text', 'q': 'number', 'control': 'text',
        'series': 'text', 'numerator_slot': 'integer', 'denominator_slot': 'integer',
        'input': 'text', 'is_timed': 'boolean', 'last_day_number': 'integer', 'until_day': 'date',
    }, rows)) %}
{% endmacro %}


{# The slots, or those of some `types`. #}
{% macro slot_rows(experiments, types=none) %}
    {% set rows = [] %}
    {% for experiment in experiments %}
        {% for slot in experiment.slots if not types or slot.type in types %}
            {% do rows.append([
                experiment.name, slot.number, slot.metric, slot.input, slot.measure, slot.cap,
                slot.first_day_number, liftline.last_day_number([slot]), slot.until or liftline.last_date(),
            ]) %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows({
        'experiment': 'text', 'slot': 'integer', 'metric': 'text', 'input': 'text', 'measure': 'text',
        'cap_quantile': 'number', 'first_day_number': 'integer', 'last_day_number': 'integer', 'until_day': 'date',
    }, rows)) %}
{% endmacro %}


{# The choices that must be made before results are seen. #}
{% macro plan_rows(experiments) %}
    {% set rows = [] %}
    {% for experiment in experiments %}
        {% set terms = {'metrics': []} %}
        {% for key in ['alpha', 'correction', 'correction_over', 'design', 'end', 'planned_units', 'min_days', 'cuped'] %}
            {% do terms.update({key: experiment[key]}) %}
        {% endfor %}
        {# These are left out unless they are set, so that plans that were stored without them still match. #}
        {% for key in ['stopped', 'stratify', 'design_is_stated'] if experiment.get(key) %}
            {% do terms.update({key: experiment[key]}) %}
        {% endfor %}
        {% for metric in experiment.metrics if metric.role != 'secondary' or experiment.correction_over == 'all' %}
            {% set meaning = [metric.better, metric.q, metric.test, metric.alternative, metric.margin, metric.mde, metric.absolute] %}
            {% for number in metric.slots %}{% do meaning.append(experiment.slots[number - 1].identity) %}{% endfor %}
            {% do terms.metrics.append([metric.name, metric.role, liftline.digest(meaning)]) %}
        {% endfor %}
        {% do rows.append([experiment.name, tojson(dict(terms, metrics=terms.metrics | sort), sort_keys=true)]) %}
    {% endfor %}
    {% do return(liftline.literal_rows({'experiment': 'text', 'terms': 'text'}, rows)) %}
{% endmacro %}
