{% do liftline.refresh() %}

select
    name as subject,
    definition as message
from {{ ref('int_liftline__definitions') }}
where kind = 'problems'
