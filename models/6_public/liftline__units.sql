{% do liftline.refresh({'view': true}) %}

select
    experiment,
    {{ liftline.cast_to('unit_id', 'text') }} as unit_id,
    variant,
    entered_at,
    nullif(entry_day, {{ liftline.no_day() }}) as entry_day,
    is_selected
from {{ ref('int_liftline__entries') }}
where status = 'included' and {{ liftline.is_reported('experiment') }}
