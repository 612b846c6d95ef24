{# The options of `liftline__ml_models`. #}
{% macro ml_options(shapes) %}
    {% set sql = {'type': 'sql'} %}
    {% set needed_sql = {'type': 'sql', 'required': true} %}
    {% set text = {'type': 'text'} %}
    {% set needed_text = {'type': 'text', 'required': true} %}
    {% set date = {'type': 'date'} %}
    {% do return({
        'scores': {'from': needed_text, 'unit': needed_sql, 'score': needed_sql, 'time': sql, 'where': sql, 'loaded_at': sql},
        'reference': {'from': text, 'unit': sql, 'score': sql, 'label': sql, 'where': sql, 'start': date, 'end': date},
        'suppresses': {'fact': needed_text, 'where': sql},
        'ml_model': {
            'scores': {'type': 'mapping', 'shape': 'scores', 'required': true},
            'label': text,
            'outcome': needed_text,
            'channels': {'type': 'columns', 'default': [], 'most': 10},
            'unit_type': text,
            'start': date,
            'window_days': {'type': 'integer', 'least': 1, 'most': 3650, 'default': 28},
            'label_lag_days': {'type': 'integer', 'least': 0, 'most': 3650, 'default': 0},
            'experiment': text,
            'top_share': {'type': 'number', 'above': 0, 'most': 1},
            'small_days': {'type': 'dates', 'default': []},
            'reference': {'type': 'mapping', 'shape': 'reference'},
            'features': {'type': 'columns', 'default': [], 'most': 100},
            'suppresses': {'type': 'mapping', 'shape': 'suppresses'},
            'challenger_of': text,
        },
    }) %}
{% endmacro %}
