{# What `liftline__allocations` has to do today: its `day`, its `moment` in UTC, and the `layers` with a live test. #}
{% macro allocation_work() %}
    {% set work = {'day': liftline.first_date(), 'moment': liftline.first_date(), 'layers': []} %}
    {% set raw, faults = liftline.declarations(), [] %}
    {% if not execute %}
        {% do liftline.refer_to_tables(liftline.tables_of(liftline.options_in(raw.get('allocations')), 'population')) %}
        {% if "'model':" in raw.get('allocations') | string %}
            {% do liftline.depends_on_scores() %}
            {% do ref('liftline', 'liftline__top_units') %}
        {% endif %}
    {% endif %}
    {% if not execute or not raw.get('allocations') %}{% do return(work) %}{% endif %}

    {% set loaded = liftline.allocation_layers() %}
    {% set settings = liftline.check_mapping('', {'timezone': raw.get('timezone'), 'as_of': raw.get('as_of')}, 'settings', loaded.shapes, faults) %}
    {% for message in faults + loaded.problems | map(attribute='message') | list %}
        {% do log('Liftline: not allocating, because of ' ~ message, info=true) %}
    {% endfor %}
    {% if faults %}{% do return(work) %}{% endif %}

    {% set zone = modules.pytz.timezone(settings.timezone) %}
    {% set now = modules.datetime.datetime.now(zone) %}
    {% set today = now.date().isoformat() %}
    {% set day = settings.as_of or today %}
    {% set moment = now if day == today else zone.localize(modules.datetime.datetime.fromisoformat(day)) %}
    {% do work.update({'day': day, 'moment': moment.astimezone(modules.pytz.utc).strftime('%Y-%m-%d %H:%M:%S'), 'timezone': settings.timezone}) %}

    {% for layer in loaded.layers.values() if liftline.live_tests(layer, day) %}
        {% set recorded = liftline.recorded_ranges(layer) %}
        {% set later = recorded | map(attribute=3) | select('gt', day) | select('le', today) | list %}
        {% if later %}
            {% do log('Liftline: the layer `' ~ layer.name ~ '` has allocated on ' ~ later | max ~ ', so it adds nothing for ' ~ day ~ '.', info=true) %}
        {% else %}
            {% do work.layers.append(dict(layer, live=liftline.live_tests(layer, day), ranges=liftline.slot_ranges(layer, recorded))) %}
        {% endif %}
    {% endfor %}
    {% do return(work) %}
{% endmacro %}


{% macro recorded_ranges(layer) %}
    {% set query %}
        select test, slot_from, slot_to, max(allocated_on) as last_day
        from {{ this }}
        where layer = {{ liftline.quote(layer.name) }} or {{ liftline.is_in('test', layer.tests | list) }}
        group by test, slot_from, slot_to
    {% endset %}
    {% set rows = [] %}
    {% for name, low, high, day in (run_query(query) if load_relation(this) else []) %}
        {% do rows.append((name, low | int, high | int, (day | string)[:10])) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{# Every test of the layers at work, live or not. #}
{% macro allocated_test_rows(work) %}
    {% set rows = [] %}
    {% for layer in work.layers %}
        {% for test in layer.tests.values() %}
            {% do rows.append([layer.name, test.name, test.model, layer.salt, test.last_day, liftline.days_held(test)]) %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows(
        {'layer': 'text', 'test': 'text', 'model': 'text', 'salt': 'text', 'last_day': 'date', 'days_held': 'integer'}, rows
    )) %}
{% endmacro %}


{% macro slot_range_rows(work) %}
    {% set rows = [] %}
    {% for layer in work.layers %}
        {% for test in layer.live %}
            {% for low, high in layer.ranges[test.name] %}{% do rows.append([layer.name, test.name, low, high]) %}{% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows({'layer': 'text', 'test': 'text', 'slot_from': 'integer', 'slot_to': 'integer'}, rows)) %}
{% endmacro %}


{# The 32-bit hashes that give each variant, in order of name, so that the order of a declaration changes nothing. #}
{% macro variant_range_rows(work) %}
    {% set rows = [] %}
    {% for test in work.layers | sum(attribute='live', start=[]) %}
        {% set ramps = test.ramps | dictsort | selectattr('0', 'le', work.day) | list %}
        {% set weights = ramps[-1][1] if ramps else test.variants %}
        {% for is_selected, split in [(true, weights), (false, test.other_variants or weights)] %}
            {% set totals = [0] %}
            {% for _, weight in split | dictsort(true) %}{% do totals.append(totals[-1] + weight) %}{% endfor %}
            {% for variant, _ in split | dictsort(true) %}
                {% set low, high = totals[loop.index0] / totals[-1], totals[loop.index] / totals[-1] %}
                {% do rows.append([test.name, is_selected, variant, (low * 2 ** 32) | int, (high * 2 ** 32) | int]) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows(
        {'test': 'text', 'is_selected': 'boolean', 'variant': 'text', 'hash_from': 'integer', 'hash_to': 'integer'}, rows
    )) %}
{% endmacro %}


{# Each layer's units, once each. #}
{% macro population_rows(work) %}
    {{- liftline.literal_rows({'layer': 'text', 'salt': 'text', 'unit_id': 'text'}, []) }}
    {%- for layer in work.layers %}
    {%- set input = layer.population %}
    union all
    select distinct
        {{ liftline.cast_to(liftline.quote(layer.name), 'text') }} as layer,
        {{ liftline.cast_to(liftline.quote(layer.salt), 'text') }} as salt,
        {{ liftline.read_id(input.unit, 'text') }} as unit_id
    from {{ liftline.relation_of(input['from']) }}
    where {{ liftline.read_column(input.where) if input.where else '1 = 1' }}
        {%- for bound in liftline.time_bounds(input.time, layer.since, work.day) %} and {{ bound }}{% endfor %}
        {%- if input.time %} and {{ liftline.is_between(liftline.read_day(input.time, work.timezone), layer.since, work.day) }}{% endif %}
    {%- endfor %}
{% endmacro %}


{# The scores of each model in use, on the last day for which it has published a list. #}
{% macro selection_rows(work) %}
    {{- liftline.literal_rows({'model': 'text', 'unit_id': 'text', 'score': 'number', 'selected': 'boolean'}, []) }}
    {%- for name in work.layers | sum(attribute='live', start=[]) | map(attribute='model') | select | unique(case_sensitive=true) %}
    {%- set lists = 'select * from ' ~ ref('liftline', 'liftline__top_units') ~ ' where model = ' ~ liftline.quote(name) %}
    {%- for day in liftline.days_of_query(lists, "day <= date '" ~ work.day ~ "'")[-1:] %}
    union all
    select
        {{ liftline.cast_to(liftline.quote(name), 'text') }} as model,
        scores.unit_id,
        coalesce(picks.score, scores.score) as score,
        picks.unit_id is not null as selected
    from ({{ liftline.listed_scores(liftline.listed_models()[name], day, day) }}) as scores
    left join ({{ lists }} and day = date '{{ day }}') as picks on scores.unit_id = picks.unit_id
    {%- endfor %}
    {%- endfor %}
{% endmacro %}
