{% do liftline.refresh({'view': true}) %}
{% set layout = liftline.layout() %}

select
    experiment,
    unit_id,
    variant,
    is_selected,
    entry_day,
    {% for segment in layout.segments %}
        segment_{{ segment }},
    {% endfor %}
    {% for detail in layout.carried %}
        {% if detail in layout.variables %}
            coalesce({{ detail }}, 0) as {{ detail }},
            {{ liftline.cast_to('case when ' ~ detail ~ ' is null then 1 else 0 end', 'number') }}
                as {{ detail }}_missing,
        {% else %}
            {{ detail }},
        {% endif %}
    {% endfor %}
    {% for slot in layout.slots %}
        {{ liftline.slot_value(slot, 'total_#') }} as value_{{ slot }},
    {% endfor %}
    {% for slot in layout.pasts %}
        {{ liftline.slot_value(slot, 'past_total_#') }} as past_{{ slot }},
    {% endfor %}
    {% for slot in layout.removed %}
        {{ liftline.slot_value(slot, 'total_#', capped=false) }}
        - {{ liftline.slot_value(slot, 'total_#') }} as removed_{{ slot }},
    {% endfor %}
    {% for slot in layout.blanks %}
        {{ liftline.cast_to('case when is_blank_' ~ slot ~ ' then 0 else 1 end', 'number') }} as known_{{ slot }},
    {% endfor %}
    {% for quarter in layout.quarters %}
        quarter_{{ quarter }},
    {% endfor %}
    seen_before,
    bucket
from {{ ref('int_liftline__unit_totals') }}
left join {{ ref('int_liftline__caps') }} using (experiment, is_selected)
