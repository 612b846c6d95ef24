{# A column's name or a SQL expression as {sql, kind, read_as}. `read_as` is text, number, time or condition.
   It is worked out only for the rows that meet the resolved conditions `only_if`. #}
{% macro resolve_column(place, table, text, read_as, errors, only_if=[]) %}
    {% set columns = liftline.columns_of(table) %}
    {% set found = columns.get(text) or columns.get(text | lower) %}
    {% set is_name = modules.re.fullmatch('[^\\W\\d]\\w*', text) and text | lower not in ['true', 'false', 'null', 'current_date'] %}

    {% if found %}
        {% set column = {'sql': liftline.quote_identifier(found.name), 'kind': found.kind} %}
    {% elif is_name %}
        {% set names = columns.values() | map(attribute='name') | unique | list %}
        {% do errors.append(place ~ ': no column `' ~ text ~ '` in `' ~ table ~ '`' ~ liftline.suggest(text, names)) %}
        {% do return(none) %}
    {% else %}
        {# The line break ends a trailing comment. #}
        {% set sql = '(' ~ text ~ ('\n)' if '--' in text else ')') %}
        {% set expression = liftline.try_expression(place, table, sql) %}
        {% if expression.error %}
            {% do errors.append(place ~ ': `' ~ text ~ '` is neither a column of `' ~ table ~ '` nor SQL for one of its rows: '
                ~ expression.error.splitlines()[0]) %}
            {% do return(none) %}
        {% endif %}
        {% if not errors and liftline.fails_on_a_row(place, table, sql, only_if) %}
            {% do errors.append(place ~ ': `' ~ text ~ '` fails on a row of `' ~ table ~ '`. Correct the row, or make the '
                ~ 'expression give null for it, as `try_cast` or a `case` can') %}
            {% do return(none) %}
        {% endif %}
        {% set column = {'sql': sql, 'kind': expression.kind} %}
    {% endif %}

    {% set kinds, wanted, mend = {
        'number': (['integer', 'number', 'boolean'], 'a number', 'cast(' ~ text ~ ' as ' ~ liftline.type_of('number') ~ ')'),
        'time': (['date', 'timestamp', 'instant'], 'a date or a timestamp', 'cast(' ~ text ~ ' as timestamp)'),
        'condition': (['boolean', 'integer', 'number'], 'a condition', text ~ " = 'yes'"),
    }.get(read_as, ([column.kind], none, none)) %}
    {% if column.kind not in kinds %}
        {% do errors.append(place ~ ': `' ~ text ~ '` is not ' ~ wanted ~ '; write an expression such as `' ~ mend ~ '`') %}
    {% endif %}
    {% do return(dict(column, read_as=read_as)) %}
{% endmacro %}


{# A table's columns, by exact and by lower-case name; or, as text, why it cannot be read. #}
{% macro columns_of(table) %}
    {% set known = liftline.cache().setdefault('columns', {}) %}
    {% if table not in known %}
        {% do known.update({table: liftline.look_up_columns(table)}) %}
    {% endif %}
    {% do return(known[table]) %}
{% endmacro %}


{% macro look_up_columns(table) %}
    {% set relation = liftline.relation_of(table) %}
    {% if relation is none %}
        {% do return('`' ~ table ~ '` is not in the project' if liftline.parts_of_table(table)
            else 'expected `orders`, `source:shop.orders` or `package:shop.orders`, not `' ~ table ~ '`') %}
    {% elif relation.is_cte %}
        {% do return('`' ~ table ~ '` is ephemeral; make it a view') %}
    {% endif %}

    {% set found = liftline.table_columns(relation) %}
    {% if not found %}
        {% do return('`' ~ table ~ '` is not in the warehouse; build or load it first') %}
    {% endif %}
    {% set columns = {} %}
    {% for column in found %}
        {% set entry = {'name': column.name, 'kind': liftline.kind_of_type(column.dtype)} %}
        {% do columns.setdefault(column.name | lower, entry) %}
        {% do columns.update({column.name: entry}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# The kind of value that an expression gives, or the warehouse's error. #}
{% macro try_expression(place, table, sql) %}
    {% set known = liftline.cache().setdefault('expressions', {}) %}
    {% if (table, sql) not in known %}
        {% set query = 'select ' ~ sql ~ ' as declared from ' ~ liftline.relation_of(table) %}
        {# In a WHERE, aggregates and windows are refused: a value must depend on its own row alone. #}
        {% set error = liftline.query_error(query ~ ' where ' ~ sql ~ ' is null', place) %}
        {% set kind = none if error else liftline.kind_of_type(liftline.query_columns(query)[0].dtype) %}
        {% do known.update({(table, sql): {'error': error, 'kind': kind}}) %}
    {% endif %}
    {% do return(known[(table, sql)]) %}
{% endmacro %}
