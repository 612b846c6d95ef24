{# The parts of each fact in which an experiment looks for missing days: all its rows, and each measure of a primary or
   a guardrail that can leave some of them out. #}
{% macro watched_parts(definitions) %}
    {% set rows = [] %}
    {% for experiment in definitions.experiments.values() %}
        {% set deciding = experiment.metrics | rejectattr('role', 'eq', 'secondary') | sum(attribute='slots', start=[]) %}
        {% for slot in experiment.slots %}
            {% set measure = definitions.inputs[slot.input].measures[slot.measure] %}
            {% do rows.append((experiment.name, slot.input, '')) %}
            {% if slot.number in deciding and (measure.filters or measure.value) %}
                {% do rows.append((experiment.name, slot.input, slot.measure)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows({'experiment': 'text', 'input': 'text', 'part': 'text'}, rows | unique | list)) %}
{% endmacro %}
