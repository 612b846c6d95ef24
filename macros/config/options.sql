{# Every option of every declaration, with its type, default and limits. #}
{% macro options() %}
    {% set sql = {'type': 'sql'} %}
    {% set needed_sql = {'type': 'sql', 'required': true} %}
    {% set table = {'type': 'text', 'required': true} %}
    {% set text = {'type': 'text'} %}
    {% set date = {'type': 'date'} %}
    {% set share = {'type': 'number', 'above': 0, 'below': 1} %}
    {% set window = {'type': 'window'} %}
    {% set entries = {'type': 'entries', 'default': []} %}

    {% set shapes = {
        'settings': {
            'timezone': {'type': 'timezone', 'default': 'UTC'},
            'as_of': date,
        },
        'fact': {
            'from': table,
            'unit': {'type': 'units', 'required': true},
            'time': sql,
            'key': sql,
            'where': sql,
            'loaded_at': sql,
            'sparse': {'type': 'boolean', 'default': false},
            'closed_days': {'type': 'dates', 'default': []},
        },
        'metric': {
            'type': {'type': 'choice', 'required': true,
                     'of': ['sum', 'count', 'conversion', 'distinct', 'change', 'ratio', 'quantile']},
            'fact': text,
            'value': sql,
            'numerator': text,
            'denominator': text,
            'of': text,
            'q': share,
            'where': sql,
            'label': text,
            'format': text,
            'window_days': window,
            'delay_days': {'type': 'integer', 'least': 0, 'most': 3650},
            'better': {'type': 'choice', 'of': ['higher', 'lower'], 'default': 'higher'},
            'cap': share,
            'missing': {'type': 'choice', 'of': ['zero', 'skip']},
            'covariate': sql,
        },
        'assignments': {
            'from': table,
            'unit': needed_sql,
            'variant': needed_sql,
            'time': sql,
            'where': sql,
            'experiment': sql,
            'loaded_at': sql,
        },
        'attributes': {'from': table, 'unit': needed_sql, 'time': sql, 'where': sql, 'loaded_at': sql},
        'entry': {
            'metric': {'type': 'text', 'required': true},
            'alternative': {'type': 'choice', 'of': ['two_sided', 'less', 'greater'], 'default': 'two_sided'},
            'test': {'type': 'choice',
                     'of': ['z', 'welch', 'delta', 'student', 'chi_square', 'fisher', 'mann_whitney']},
            'margin': {'type': 'number', 'above': 0},
            'mde': {'type': 'number', 'above': 0},
            'absolute': {'type': 'boolean', 'default': false},
            'window_days': window,
        },
        'accept': {
            'sample_ratio': text,
            'sample_ratio_over_time': text,
            'sample_ratio_by_segment': text,
            'multiple_variants': text,
            'early_rollout': text,
            'unknown_variants': text,
            'dropped_rows': text,
            'unit_match': text,
            'freshness': text,
            'missing_days': text,
            'missing_baseline': text,
            'pre_period_balance': text,
            'exposed_before_start': text,
            'outliers': text,
            'missing_values': text,
            'cap_changes_result': text,
            'novelty': text,
            'overlap': text,
            'plan_changed': text,
            'early_harm': text,
        },
        'targeting': {
            'selected': needed_sql,
            'score': sql,
            'other_variants': {'type': 'weights'},
            'cost': {'type': 'number', 'least': 0},
            'value': {'type': 'number', 'above': 0},
        },
        'experiment': {
            'label': text,
            'hypothesis': text,
            'assignments': {'type': 'mapping', 'shape': 'assignments', 'required': true},
            'attributes': {'type': 'mapping', 'shape': 'attributes'},
            'unit_type': text,
            'variants': {'type': 'weights', 'required': true},
            'control': {'type': 'text', 'default': 'control'},
            'ramps': {'type': 'ramps', 'default': {}},
            'start': date,
            'end': date,
            'stopped': date,
            'primary': {'type': 'entries', 'required': true},
            'secondary': entries,
            'guardrails': entries,
            'segments': {'type': 'columns', 'default': [], 'most': 10},
            'stratify': {'type': 'columns', 'default': [], 'most': 3},
            'window_days': window,
            'lookback_days': {'type': 'integer', 'least': 0, 'most': 3650, 'default': 28},
            'alpha': {'type': 'number', 'above': 0, 'below': 0.5, 'default': 0.05},
            'power': {'type': 'number', 'least': 0.5, 'below': 1, 'default': 0.8},
            'correction': {'type': 'choice', 'of': ['bonferroni', 'holm', 'bh', 'none'], 'default': 'bonferroni'},
            'correction_over': {'type': 'choice', 'of': ['primary', 'all'], 'default': 'primary'},
            'design': {'type': 'choice', 'of': ['fixed', 'sequential', 'group_sequential', 'sprt']},
            'planned_units': {'type': 'integer', 'least': 2},
            'min_days': {'type': 'integer', 'least': 0, 'default': 7},
            'cuped': {'type': 'boolean', 'default': true},
            'accept': {'type': 'mapping', 'shape': 'accept', 'default': {}},
            'targeting': {'type': 'mapping', 'shape': 'targeting'},
            'drivers': {'type': 'columns', 'default': [], 'most': 8},
            'archived': {'type': 'boolean', 'default': false},
        },
    } %}
    {% do shapes.update(liftline.ml_options(shapes)) %}
    {% do shapes.update(liftline.plan_options(shapes)) %}
    {% do shapes.update(liftline.allocation_options(shapes)) %}
    {% do return(shapes) %}
{% endmacro %}


{% macro limits() %}
    {% do return({'experiments': 1000, 'metrics': 50, 'variants': 50}) %}
{% endmacro %}
