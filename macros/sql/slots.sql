{# The step columns of `unit_days`: the `sql` of each, and which one a slot has in its `window` and its `past`.
   Slots that add up the same thing, such as a count and its conversion, share a column, so it is summed once.
   A slot that is checked for blanks also has one for its `rows`. #}
{% macro steps() %}
    {% set layout = liftline.layout() %}
    {% if 'steps' not in layout %}
        {% set names, steps = {}, {'window': {}, 'past': {}, 'rows': {}} %}
        {% for period, numbers in [('window', layout.slots), ('past', layout.pasts)] %}
            {% for number in numbers %}
                {% set name = ('past_step_' if period == 'past' else 'step_') ~ number %}
                {% do steps[period].update({number: names.setdefault(liftline.slot_step(number, period == 'past'), name)}) %}
            {% endfor %}
        {% endfor %}
        {% for number in layout.blanks %}
            {% do steps.rows.update({number: names.setdefault(liftline.slot_row_count(number), 'rows_' ~ number)}) %}
        {% endfor %}
        {% do layout.update({'steps': dict(steps, sql=dict(zip(names.values(), names)))}) %}
    {% endif %}
    {% do return(layout.steps) %}
{% endmacro %}


{# What one day of a unit adds to a slot: in the window, or with `past` in the pre-period. #}
{% macro slot_step(number, past) %}
    {% set definitions = liftline.definitions() %}
    {% set expressions = {} %}
    {% for name, experiment in definitions.experiments.items() if number <= experiment.slots | length %}
        {% set slot = experiment.slots[number - 1] %}
        {% set measure = definitions.inputs[slot.input].measures[slot.measure] %}
        {% set input, column = (slot.input, measure.column) if measure.is_additive else ('steps:' ~ number, 'measure_1') %}
        {% set conditions = ['input = ' ~ liftline.quote(input), 'is_past' if past else 'not is_past'] %}
        {% if not past and slot.first_day_number %}{% do conditions.append('day_number >= ' ~ slot.first_day_number) %}{% endif %}
        {% if not past and slot.last_day_number is not none %}{% do conditions.append('day_number <= ' ~ slot.last_day_number) %}{% endif %}
        {% if not past and slot.until %}{% do conditions.append("day <= date '" ~ slot.until ~ "'") %}{% endif %}
        {% do expressions.update({name: 'case when ' ~ conditions | join(' and ') ~ ' then ' ~ column ~ ' end'}) %}
    {% endfor %}
    {% do return(liftline.by_experiment(expressions)) %}
{% endmacro %}


{# A unit's value from its total, whose SQL is `pattern` with # for the slot. Needs the columns of `int_liftline__caps`. #}
{% macro slot_value(number, pattern, capped=true) %}
    {% set expressions = {} %}
    {% for name, experiment in liftline.definitions().experiments.items() if number <= experiment.slots | length %}
        {% set slot = experiment.slots[number - 1] %}
        {% set total = pattern | replace('#', number) %}
        {% set factors = ['least(' ~ total ~ ', 1)' if slot.type == 'conversion' else total] %}
        {% if capped and slot.scaled_for %}
            {% set limits = [] %}
            {% for part in experiment.slots if part.scaled_for == slot.scaled_for and part.cap and (part.has_past or 'past' not in pattern) %}
                {% set size, cap = 'abs(' ~ pattern | replace('#', part.number) ~ ')', 'cap_' ~ part.number %}
                {% do limits.append('case when ' ~ size ~ ' > ' ~ cap ~ ' then ' ~ cap ~ ' / ' ~ size ~ ' else 1 end') %}
            {% endfor %}
            {% do factors.append('least(1, ' ~ (limits or [1]) | join(', ') ~ ')') %}
        {% elif capped and slot.cap %}
            {% set cap = 'cap_' ~ number %}
            {% set factors = ['case when abs(' ~ total ~ ') > ' ~ cap ~ ' then sign(' ~ total ~ ') * ' ~ cap ~ ' else ' ~ total ~ ' end'] %}
        {% endif %}
        {% do expressions.update({name: factors | join(' * ')}) %}
    {% endfor %}
    {% do return(liftline.by_experiment(expressions)) %}
{% endmacro %}


{# How many of a unit's rows on one day belong to a slot's sum, blank or not. Null if none do. #}
{% macro slot_row_count(number) %}
    {% set definitions = liftline.definitions() %}
    {% set expressions = {} %}
    {% for name, experiment in definitions.experiments.items() %}
        {% for rows in experiment.get('blanks', []) if rows.slot == number %}
            {% set column = definitions.inputs[rows.input].measures[rows.measure].column %}
            {% do expressions.update({name: 'case when input = ' ~ liftline.quote(rows.input) ~ ' then ' ~ column ~ ' end'}) %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.by_experiment(expressions)) %}
{% endmacro %}


{# The part of the first slot's step that falls in one quarter of its window. #}
{% macro quarter_step(number) %}
    {% set expressions = {} %}
    {% for name, experiment in liftline.definitions().experiments.items() if experiment.quarters %}
        {% do expressions.update({name: 'case when day_number between ' ~ experiment.quarters[number - 1] | join(' and ') ~ ' then step_1 end'}) %}
    {% endfor %}
    {% do return(liftline.by_experiment(expressions)) %}
{% endmacro %}


{# A metric's value and its denominator (or none), both null where they are both zero. #}
{% macro unless_zero(prefix, slots) %}
    {% set value, denominator = prefix ~ '_' ~ slots[0], prefix ~ '_' ~ slots[-1] %}
    {% if slots | length == 1 %}{% do return(['nullif(' ~ value ~ ', 0)', none]) %}{% endif %}
    {% set test = 'case when ' ~ value ~ ' <> 0 or ' ~ denominator ~ ' <> 0 then ' %}
    {% do return([test ~ value ~ ' end', test ~ denominator ~ ' end']) %}
{% endmacro %}
