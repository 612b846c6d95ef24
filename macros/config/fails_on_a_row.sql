{# Whether an expression raises an error on some row, as a cast can. Left to the build, that error would stop every
   experiment and name none. Only the rows that meet the resolved conditions `only_if` are tried. #}
{% macro fails_on_a_row(place, table, sql, only_if) %}
    {% if not liftline.may_fail(table, sql) %}{% do return(false) %}{% endif %}

    {% set value = liftline.filtered({'filters': only_if | select | list}, sql) %}
    {% set known = liftline.cache().setdefault('row_failures', {}) %}
    {% if (table, value) not in known %}
        {% set rows = liftline.relation_of(table) ~ ' where ' ~ liftline.is_not_yet_tried(table, value) %}
        {% do known.update({(table, value): liftline.raises_error(value, rows, place)}) %}
    {% endif %}
    {% do return(known[(table, value)]) %}
{% endmacro %}


{# Each try is a scan, which a plain comparison is not worth, unless it may make the warehouse cast text to a number. #}
{% macro may_fail(table, sql) %}
    {% set code, columns = liftline.without_quoted_text(sql), liftline.columns_of(table) %}
    {% set calls = modules.re.findall('(\\w+)\\s*\\(', code) | reject('in', ['in', 'and', 'or', 'not']) | list %}
    {% set compared_with_numbers = modules.re.findall('(\\w+)\\s*(?:=|!=|<>|(?:not\\s+)?in\\s*\\()\\s*-?[0-9]', code) %}
    {% set text_columns = columns.items() | selectattr(0, 'in', compared_with_numbers) | selectattr('1.kind', 'eq', 'text') | list %}
    {% do return(true if calls or text_columns or modules.re.search('::|[*/%]', code) else false) %}
{% endmacro %}


{# A condition that leaves out the old rows of an append-only table, if the last build read `value` from them. #}
{% macro is_not_yet_tried(table, value) %}
    {# Another model could meet the definitions while they are being rewritten. #}
    {% set inputs = liftline.previous_definitions().inputs.values() if model.name == 'int_liftline__definitions' else [] %}
    {% for input in inputs if input['from'] == table and input.loaded_at %}
        {% set values = liftline.expressions_of(input) %}
        {% for measure in input.measures.values() if measure.value %}{% do values.append(liftline.filtered(measure, measure.value.sql)) %}{% endfor %}
        {% for since in (liftline.rescan_days([input], liftline.own_relation('int_liftline__fingerprints')) if value in values else {}).values() %}
            {% do return(liftline.is_loaded_since(input, since)) %}
        {% endfor %}
    {% endfor %}
    {% do return('1 = 1') %}
{% endmacro %}
