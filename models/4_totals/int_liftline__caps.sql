{% do liftline.refresh({
    'subject': 'experiment', 'archives': true, 'stamps': ['int_liftline__stamps', 'experiments'],
}) %}
{% set slots = liftline.layout().slots %}

with slots as (
    {{ liftline.slot_rows(liftline.pending_definitions()) }}
),

totals as (
    select
        slots.experiment,
        totals.is_selected,
        slots.slot,
        slots.cap_quantile,
        abs({{ liftline.pick('slots.slot', 'totals.total_#', slots) }}) as absolute_total
    from slots
    inner join {{ ref('int_liftline__metrics') }} as metrics
        on slots.experiment = metrics.experiment and slots.metric = metrics.metric
    inner join {{ ref('int_liftline__unit_totals') }} as totals on slots.experiment = totals.experiment
    where slots.cap_quantile is not null and totals.entry_day <= metrics.mature_through
),

ranked as (
    select
        *,
        cume_dist() over (partition by experiment, is_selected, slot order by absolute_total) as share_at_or_below
    from totals
    where absolute_total > 0
)

select
    {% for slot in slots %}
        min(case when slot = {{ slot }} then absolute_total end) as cap_{{ slot }},
    {% endfor %}
    experiment,
    is_selected
from ranked
where share_at_or_below >= cap_quantile
group by experiment, is_selected
