{# The rules of a metric that span its options or name other declarations. #}
{% macro check_metric(place, metric, declared, errors) %}
    {% set needs = {
        'sum': ['fact', 'value'], 'distinct': ['fact', 'value'], 'change': ['fact', 'value'],
        'count': ['fact'], 'conversion': ['fact'],
        'ratio': ['numerator', 'denominator'], 'quantile': ['of', 'q'],
    }[metric.type] %}

    {% for key in ['fact', 'value', 'numerator', 'denominator', 'of', 'q'] %}
        {% if key in needs and metric[key] is none %}
            {% do errors.append(place ~ ': a `' ~ metric.type ~ '` metric needs `' ~ key ~ '`') %}
        {% elif key not in needs and metric[key] is not none %}
            {% do errors.append(place ~ ': a `' ~ metric.type ~ '` metric takes no `' ~ key ~ '`') %}
        {% endif %}
    {% endfor %}

    {% if metric.fact and metric.fact not in declared.facts %}
        {% do errors.append(place ~ ': no fact `' ~ metric.fact ~ '`' ~ liftline.suggest(metric.fact, declared.facts)) %}
    {% endif %}
    {% for part in [metric.numerator, metric.denominator, metric.of] if part %}
        {% if part not in declared.metrics %}
            {% do errors.append(place ~ ': no metric `' ~ part ~ '`' ~ liftline.suggest(part, declared.metrics)) %}
        {% elif declared.metrics[part] is mapping and declared.metrics[part].get('type') in ['ratio', 'quantile'] %}
            {% do errors.append(place ~ ': `' ~ part ~ '` has no value for one unit; name a sum, count, conversion, distinct or change') %}
        {% elif declared.metrics[part] is mapping and declared.metrics[part].get('missing') == 'skip' %}
            {% do errors.append(place ~ ': `' ~ part ~ '` has `missing: skip`, and a ' ~ metric.type
                ~ ' needs a value for every unit; name a metric without it') %}
        {% endif %}
    {% endfor %}

    {% if metric.missing and metric.type != 'sum' %}
        {% set reason = {
            'ratio': 'a unit with no value already adds nothing to its total',
            'quantile': 'it is taken over every unit',
            'change': 'a unit with no new value has not changed',
        }.get(metric.type, 'a unit with nothing to count has the value 0') %}
        {% do errors.append(place ~ ': a `' ~ metric.type ~ '` metric takes no `missing`, because ' ~ reason ~ '; only a `sum` does') %}
    {% endif %}

    {% set number_format = '[^{}]*\\{:[+]?,?([.][0-9][f%])?\\}[^{}]*' %}
    {% if metric['format'] and metric['format'] not in ['number', 'integer', 'percent', 'currency']
        and not modules.re.fullmatch(number_format, metric['format']) and not modules.re.fullmatch('[A-Z]{3}|[^\\w{}]', metric['format']) %}
        {% do errors.append(place ~ '.format: expected number, integer, percent, currency, a currency such as GBP or £, or a pattern such as "{:,.1f} min"') %}
    {% endif %}
{% endmacro %}
