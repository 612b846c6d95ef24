{# Which of a listed model's days are published now (`due`), and which wait because they seem only partly loaded
   (`waiting`, as day, scored units and the usual number). `lists` is the table of published lists. #}
{% macro days_to_publish(listed, lists) %}
    {% set known = liftline.cache().setdefault('days_to_publish', {}) %}
    {% if listed.name in known %}{% do return(known[listed.name]) %}{% endif %}

    {% set published = liftline.published_sizes(listed, lists) %}
    {% set rows = liftline.raw_score_rows(listed.scores, listed.settings, listed.start, listed.settings.today) %}
    {% set unpublished = liftline.unpublished_sizes(listed, liftline.days_of_query(rows) | reject('in', published) | list) %}

    {% set found = {'due': [], 'waiting': [], 'repeated': []} %}
    {% for day, size in unpublished | dictsort %}
        {% set usual = liftline.usual_size(day, published, unpublished) %}
        {# The second condition spares small lists, whose size varies by chance alone. #}
        {% set is_short = size.units < 0.6 * usual and usual - size.units > 3 * usual ** 0.5 %}
        {% if is_short and day not in listed.small_days %}
            {% do found.waiting.append((day, size.units, usual)) %}
        {% elif size.units %}
            {% do found.due.append(day) %}
            {% do published.update({day: size}) %}
            {% if size.repeats %}{% do found.repeated.append(day) %}{% endif %}
        {% endif %}
    {% endfor %}
    {% do known.update({listed.name: found}) %}
    {% do return(found) %}
{% endmacro %}


{# The median number of scored units of the last seven lists. It is lower if this day of the week always has fewer,
   as weekends may. With no earlier list it is 0. #}
{% macro usual_size(day, published, unpublished) %}
    {% set recent = (published | dictsort | selectattr(0, 'lt', day) | list)[-7:] | map(attribute='1.units') | sort %}
    {% if not recent %}{% do return(0) %}{% endif %}

    {% set listed, unlisted = [], [] %}
    {% for weeks in [-2, -1, 1, 2] %}
        {% set other_day = liftline.shift_date(day, 7 * weeks) %}
        {% if other_day in published %}
            {% do listed.append(published[other_day].units) %}
        {% elif other_day in unpublished %}
            {% do unlisted.append(unpublished[other_day].units) %}
        {% endif %}
    {% endfor %}
    {# One unpublished day proves nothing, since it may be partly loaded too. #}
    {% set same_weekday = listed + unlisted if listed or unlisted | length > 1 else [] %}
    {% set median = recent[(recent | length - 1) // 2] %}
    {% do return([median, same_weekday | max | default(median)] | min) %}
{% endmacro %}


{% macro published_sizes(listed, lists) %}
    {% set sizes = {} %}
    {% if load_relation(lists) %}
        {% for day, units in run_query('select day, scored_units from ' ~ lists ~ ' where rank = 1 and model = ' ~ liftline.quote(listed.name)) %}
            {% do sizes.update({(day | string)[:10]: {'units': units | int}}) %}
        {% endfor %}
    {% endif %}
    {% do return(sizes) %}
{% endmacro %}


{# For each of `days`, how many `units` have a usable score, and how many further rows are `repeats` of a unit. #}
{% macro unpublished_sizes(listed, days) %}
    {% set sizes = dict.fromkeys(days, {'units': 0, 'repeats': 0}) %}
    {% if days %}
        {% set rows -%}
            select * from ({{ liftline.raw_score_rows(listed.scores, listed.settings, days[0], days[-1]) }}) as scores
            where score is not null and {{ liftline.is_among_days('day', days) }}
        {%- endset %}
        {% for day, units, repeats in run_query(liftline.count_repeats(rows, listed.settings.id_kind)) %}
            {% do sizes.update({(day | string)[:10]: {'units': units | int, 'repeats': repeats | int}}) %}
        {% endfor %}
    {% endif %}
    {% do return(sizes) %}
{% endmacro %}


{% macro waiting_list_rows(lists) %}
    {% set rows = [] %}
    {% for listed in liftline.listed_models().values() %}
        {% for waiting in liftline.days_to_publish(listed, lists).waiting %}{% do rows.append([listed.name] + waiting | list) %}{% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows({'model': 'text', 'day': 'date', 'scored_units': 'integer', 'usual_units': 'integer'}, rows)) %}
{% endmacro %}
