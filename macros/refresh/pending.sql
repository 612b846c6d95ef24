{# The subjects that the calling model must compute, each with its first and last stale day. #}
{% macro pending() %}
    {% do return(liftline.work().pending if execute else {}) %}
{% endmacro %}


{# The definitions of the pending experiments. Removed ones have none, and are only deleted. #}
{% macro pending_definitions() %}
    {% do return(liftline.definitions().experiments.values() | selectattr('name', 'in', liftline.pending()) | list) %}
{% endmacro %}


{# A condition that holds for the rows to redo. It is made of literals, so that the warehouse can skip the rest. #}
{% macro is_pending(subject, day=none) %}
    {% do return(liftline.is_in_spans(subject, day, liftline.pending())) %}
{% endmacro %}


{# A condition from a mapping of subjects to their first and last days. #}
{% macro is_in_spans(subject, day, spans) %}
    {% set conditions = {} %}
    {% for name, days in spans.items() %}
        {% do conditions.update({name: liftline.is_between(day, days.first_day, days.last_day) if day else none}) %}
    {% endfor %}
    {% set terms = [] %}
    {% for condition, names in liftline.group_by_value(conditions).items() %}
        {% do terms.append('(' ~ liftline.is_in(subject, names) ~ (' and ' ~ condition if condition else '') ~ ')') %}
    {% endfor %}
    {% do return('(' ~ (terms | join('\n        or ') or '1 = 0') ~ ')') %}
{% endmacro %}


{# A condition that leaves out the experiments whose stored rows are kept as they are, such as archives. #}
{% macro is_live(experiment) %}
    {% set archives = liftline.cache().get('definitions', liftline.no_definitions()).settings.archives %}
    {% do return('not ' ~ liftline.is_in(experiment, archives) if archives else '1 = 1') %}
{% endmacro %}


{# A condition for the public tables. It leaves out plans, and the experiments whose rows are kept but not reported. #}
{% macro is_reported(experiment) %}
    {% set definitions = liftline.definitions() %}
    {% set plans = definitions.experiments.values() | selectattr('plan', 'defined') | map(attribute='name') | list %}
    {% do return('not ' ~ liftline.is_in(experiment, plans + definitions.settings.hidden) if plans or definitions.settings.hidden else '1 = 1') %}
{% endmacro %}
