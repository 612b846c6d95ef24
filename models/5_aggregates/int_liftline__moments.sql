{% do liftline.refresh({
    'subject': 'experiment', 'day': 'entry_day', 'archives': true,
    'stamps': ['int_liftline__stamps', 'capped_cohorts'], 'announces': 'mature cohorts',
}) %}
{% set layout = liftline.layout() %}

with segments as (
    {{ liftline.segment_rows(liftline.pending_definitions()) }}
),

units as (
    select
        units.*,
        segments.segment,
        {{ liftline.pick('segments.segment', 'units.segment_#', layout.segments, 'text') }} as segment_value
    from {{ ref('int_liftline__unit_values') }} as units
    inner join segments on units.experiment = segments.experiment
    where {{ liftline.is_pending('units.experiment', 'units.entry_day') }}
)

select
    experiment,
    variant,
    is_selected,
    entry_day,
    segment,
    segment_value,
    {% for variable in layout.variables %}
        avg({{ variable }}) as mean_{{ variable }},
    {% endfor %}
    {% for slot in layout.slots %}
        count(nullif(value_{{ slot }}, 0)) as nonzero_value_{{ slot }},
    {% endfor %}
    {% for a, b in layout.pairs %}
        {{ liftline.covariance(a, b) }} as cov_{{ a }}__{{ b }},
    {% endfor %}
    {% for ratio in layout.ratios %}
        {% set numerator, denominator = layout.series[ratio] %}
        {{ liftline.covariance('value_' ~ numerator, 'value_' ~ denominator) }} as ratio_cov_{{ ratio }},
    {% endfor %}
    count(*) as units
from units
group by experiment, variant, is_selected, entry_day, segment, segment_value
