{% do liftline.refresh() %}
{% do ref('int_liftline__whole_builds') %}

{% set cell = 'experiment, variant, other_experiment, other_variant' %}
{% set pooled_overlaps %}
select
    {{ cell }},
    cast(sum(units) as bigint) as units,
    min(lowest) + sum(units * (mean - lowest)) / sum(units) as mean,
    sum(units * (variance + power(mean - lowest, 2))) / sum(units)
        - power(sum(units * (mean - lowest)) / sum(units), 2) as variance
from (select *, min(mean) over (partition by {{ cell }}) as lowest from {{ ref('int_liftline__overlaps') }}) as cohorts
group by {{ cell }}
{% endset %}

{% set queries = {
    'overlaps': pooled_overlaps,
    'ledger': 'select model, entry from ' ~ liftline.ledger() ~ ' where entry is not null',
    'matched_rows': 'select experiment, input, sum(row_count) as row_count from '
        ~ ref('int_liftline__daily_moves') ~ ' group by 1, 2',
    'provisional': 'select * from ' ~ ref('int_liftline__daily_stats') ~ " where basis = 'provisional'",
} %}
{% for name in [
    'definitions', 'clock', 'reads', 'cohorts', 'metrics', 'caps',
    'moments', 'value_counts', 'quantiles', 'buckets', 'plan_history',
    'fact_coverage', 'fact_volumes', 'returns',
] %}
    {% do queries.update({name: 'select * from ' ~ ref('int_liftline__' ~ name)}) %}
{% endfor %}
{% do queries.update(liftline.ml_queries()) %}
{% do queries.update(liftline.targeting_queries()) %}

select
    queries.*,
    {{ liftline.format_version() }} as format_version,
    {{ liftline.cast_to(liftline.quote([project_name, target.name, target.schema] | join('/')), 'text') }} as built_for,
    {{ liftline.home_columns(this) }}
from ({{ liftline.literal_rows({'name': 'text', 'query': 'text'}, queries.items() | list) }}) as queries
