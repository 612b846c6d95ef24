{# Two more measures of an outcome's fact, which tell a blank label from a no. `blank` has the rows for which the
   metric's `where` is null. If that tests a yes-or-no column, as `churned = 1` does, `no` has those that say no. #}
{% macro resolve_blank_labels(fact, measure) %}
    {% set condition = fact.measures[measure].filters | first | default(none) %}
    {% if not condition %}{% do return({'blank': none, 'no': none}) %}{% endif %}

    {% set says_no = liftline.opposite_answer(condition) %}
    {% do return({
        'blank': liftline.add_label_measure(fact, '(' ~ liftline.read_column(condition) ~ ' is null)'),
        'no': says_no and liftline.add_label_measure(fact, says_no),
    }) %}
{% endmacro %}


{# The condition for the other answer of a yes-or-no column, or none if the condition tests something else. #}
{% macro opposite_answer(condition) %}
    {% set column = '([\\w"`]+)' %}
    {% if modules.re.fullmatch('(?i)\\(?\\s*(not\\s+)?' ~ column ~ '\\s*\\)?', condition.sql) or condition.sql[0] != '(' %}
        {% do return('(not ' ~ liftline.read_column(condition) ~ ')') %}
    {% endif %}

    {% set comparison = modules.re.fullmatch('\\(\\s*' ~ column ~ "\\s*=\\s*('?\\w+'?)\\s*\\)", condition.sql) %}
    {% set answers = [['1', '0'], ['true', 'false'], ["'1'", "'0'"], ["'true'", "'false'"], ["'yes'", "'no'"], ["'y'", "'n'"]] %}
    {% for pair in answers if comparison and comparison[2] | lower in pair %}
        {% set other = pair | reject('eq', comparison[2] | lower) | first %}
        {% set value = 'lower(' ~ liftline.cast_to(comparison[1], 'text') ~ ')' if other[0] == "'" else comparison[1] %}
        {% do return('(' ~ value ~ ' = ' ~ other ~ ')') %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# No experiment sums such a measure, so it is not additive. #}
{% macro add_label_measure(fact, condition) %}
    {% set measure = {'is_additive': false, 'value': none, 'filters': [{'sql': condition, 'kind': 'boolean', 'read_as': 'condition'}]} %}
    {% set id = liftline.digest(measure) %}
    {% do fact.measures.update({id: measure}) %}
    {% do return(id) %}
{% endmacro %}
