{# For each append-only input, the first day of loading that must be scanned again, given its stored `fingerprints`.
   Under --defer there is none, since `ref` may give another table than it did last time. #}
{% macro rescan_days(inputs, fingerprints) %}
    {% set hashes, days = [], {} %}
    {% for input in inputs if input.loaded_at and liftline.reads_each_row_alone(input) %}{% do hashes.append(input.hash) %}{% endfor %}
    {% if hashes and load_relation(fingerprints) and not invocation_args_dict.get('defer') %}
        {% set query %}
            select input, max(loaded_on) as loaded_on from {{ fingerprints }}
            where {{ liftline.is_in('definition', hashes) }}
                and loaded_on between date '1950-01-01' and date '{{ run_started_at.date().isoformat() }}'
            group by input
        {% endset %}
        {# One day more, for a load that was still being written. #}
        {% for input, loaded_on in run_query(query) %}
            {% do days.update({input: liftline.shift_date((loaded_on | string)[:10], -1)}) %}
        {% endfor %}
    {% endif %}
    {% do return(days) %}
{% endmacro %}


{# A condition on the raw table that keeps the rows loaded from a day on, and a few before it. #}
{% macro is_loaded_since(input, day) %}
    {% do return('(' ~ liftline.time_bounds(input.loaded_at, day, liftline.last_date())[0] ~ ' or ' ~ input.loaded_at.sql ~ ' is null)') %}
{% endmacro %}


{# Whether an input's old rows will always read the same. They may not if an expression looks at another table or at
   the clock, as a subquery or any function that is not known here can. #}
{% macro reads_each_row_alone(input) %}
    {% set known_calls = (
        'abs and as between case cast ceil ceiling char coalesce concat contains date date_part date_trunc datetime decimal else '
        ~ 'ends_with exp extract floor greatest if iff ifnull in json_extract json_extract_path_text json_extract_string '
        ~ 'json_value least left length like ln lower ltrim md5 mod not nullif number numeric nvl or position power regexp_contains '
        ~ 'regexp_extract regexp_like regexp_matches regexp_replace replace right round rtrim safe_cast sign split_part sqrt '
        ~ 'starts_with strptime substr substring then timestamp timezone to_date to_timestamp trim try_cast upper varchar when'
    ).split() %}
    {% set looks_elsewhere = '\\b(select|table|current_\\w+|localtime\\w*|sysdate)\\b|\\(\\s*from\\b' %}

    {% for sql in liftline.expressions_of(input) %}
        {% set code = liftline.without_quoted_text(sql) %}
        {% set unknown_calls = modules.re.findall('([\\w.]+)\\s*\\(', code) | reject('in', known_calls) | list %}
        {% set names_today = modules.re.search("'(now|today|yesterday|tomorrow)'", sql | lower) %}
        {% if unknown_calls or names_today or modules.re.search(looks_elsewhere, code) %}{% do return(false) %}{% endif %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{# The SQL of every column that is read from an input. #}
{% macro expressions_of(input) %}
    {% set measures = input.measures.values() | list %}
    {% set columns = input.values() | select('mapping') | selectattr('read_as', 'string') | list
        + input.details.values() | list
        + measures | map(attribute='value') | list
        + measures | sum(attribute='filters', start=[]) %}
    {% do return(columns | select | map(attribute='sql') | list) %}
{% endmacro %}


{# SQL in lower case, with each literal, quoted name and comment cut down to a `q`. #}
{% macro without_quoted_text(sql) %}
    {% do return(modules.re.sub("--[^\\n]*|'[^']*'|\"[^\"]*\"|`[^`]*`", 'q', sql | lower)) %}
{% endmacro %}
