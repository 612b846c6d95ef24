{# What this run of the calling model has to do:

   skipped_as     the status to print if the table is left as it is, with the `reason`
   is_reusable    whether this target built the table in the present layout, and no full refresh is asked for
   starts_afresh  whether every row is redone, but for archives and records
   keeps_rows     whether the table holds rows that are not redone
   adds_rows      false if only the table itself is wanted
   pending        for a model with stamps, the first and last stale day of each subject
   entry          its entry in the ledger; none if it is not built from all rows and this target's own tables #}
{% macro work() %}
    {% set known = liftline.cache().setdefault('work', {}) %}
    {% if model.name not in known %}
        {% do known.update({model.name: liftline.plan_work()}) %}
    {% endif %}
    {% do return(known[model.name]) %}
{% endmacro %}


{% macro plan_work() %}
    {% set meta = liftline.meta() %}
    {% if meta.get('standalone') %}
        {% do return({
            'skipped_as': 'UNCHANGED' if load_relation(this) and not liftline.reads_all_rows() else none,
            'starts_afresh': true, 'keeps_rows': true, 'adds_rows': liftline.reads_all_rows(), 'pending': none, 'entry': none,
        }) %}
    {% endif %}

    {% set settings = liftline.cache().get('definitions', liftline.no_definitions()).settings %}
    {% set entries = liftline.ledger_entries() %}
    {% set is_tracked = liftline.reads_all_rows() and not liftline.builds_on_another_target() %}
    {% set entry = liftline.new_entry(entries, settings) if is_tracked else none %}

    {# A clone's entries name the schema that it was taken from, so none of its stamps is trusted. #}
    {% set is_reusable = is_tracked and liftline.has_own_table(model.name) and entries.get(model.name, {}).get('layout') == entry.layout
        and not flags.FULL_REFRESH and not model.config.get('full_refresh') %}
    {% set starts_afresh = not (meta.get('stamps') and is_reusable) %}
    {% set work = {
        'is_reusable': is_reusable,
        'starts_afresh': starts_afresh,
        'keeps_rows': not starts_afresh or meta.get('appends') or (meta.get('archives') and settings.archives),
        'adds_rows': is_tracked or not meta.get('appends'),
        'pending': none,
        'entry': entry,
    } %}
    {% do work.update(liftline.why_skipped(entries, settings)) %}

    {% if meta.get('stamps') %}
        {% do work.update({'pending': {} if work.skipped_as else liftline.stale_days(starts_afresh)}) %}
        {% if meta.get('announces') and not work.skipped_as %}{% do liftline.announce(meta.announces, work.pending) %}{% endif %}
    {% endif %}
    {% do return(work) %}
{% endmacro %}


{# Whether the definitions are deferred or cloned. The calling model is then built whole from whatever dbt's `ref`
   gives, as any model would be. #}
{% macro builds_on_another_target() %}
    {% if model.name == 'int_liftline__definitions' %}{% do return(false) %}{% endif %}
    {% set states = [load_relation(liftline.ledger()), load_relation(liftline.own_relation('int_liftline__definitions'))] %}
    {% do return(liftline.is_deferred('int_liftline__definitions') or states | select | selectattr('is_view') | list | length > 0) %}
{% endmacro %}


{% macro new_entry(entries, settings) %}
    {% set entry = {'run': invocation_id, 'layout': [liftline.format_version(), settings.id_kind, this.render()], 'parents': {}, 'depth': 0} %}
    {% for parent in liftline.ledger_parents() if parent in entries %}
        {% do entry.parents.update({parent: entries[parent].run}) %}
        {% do entry.update({'depth': [entry.depth, entries[parent].depth + 1] | max}) %}
    {% endfor %}
    {% do return(entry) %}
{% endmacro %}


{# The `skipped_as` and `reason` of the calling model's work. #}
{% macro why_skipped(entries, settings) %}
    {% set build_again = ' Run `dbt build --select package:liftline`.' %}
    {% set kept = liftline.kept_experiments(entries) %}

    {% if not liftline.reads_all_rows() %}
        {# Real results are not replaced by empty ones: an experiment is archived as the last whole build left it. #}
        {% set holds_results = 'liftline__build' in entries or kept.values() | selectattr('is_whole') | list %}
        {% do return({'skipped_as': 'UNCHANGED' if holds_results and not liftline.is_missing_but_read() else none}) %}
    {% elif liftline.builds_on_another_target() %}
        {% if kept and liftline.meta().get('archives') and liftline.is_deferred('int_liftline__definitions') %}
            {% do return({'skipped_as': 'WAITING', 'reason': "it holds archives, and its parents are another target's." ~ build_again}) %}
        {% endif %}
    {% elif model.name != 'int_liftline__definitions' %}
        {% set current = liftline.current_models(entries) %}
        {% for parent in liftline.ledger_parents() if parent not in current or liftline.is_deferred(parent) %}
            {% do return({'skipped_as': 'WAITING', 'reason': parent ~ ' is out of date.' ~ build_again}) %}
        {% endfor %}
        {% if settings.run != current.int_liftline__definitions %}
            {% do return({'skipped_as': 'WAITING', 'reason': 'the definitions are from another build or release.' ~ build_again}) %}
        {% endif %}
    {% endif %}
    {% do return({'skipped_as': none}) %}
{% endmacro %}


{# Whether the calling model has no table yet, as when it has just been enabled, though users or a data test read it. #}
{% macro is_missing_but_read() %}
    {% if load_relation(this) %}{% do return(false) %}{% endif %}
    {% set tests = graph.nodes.values() | selectattr('attached_node', 'eq', model.unique_id) | list %}
    {% do return(liftline.is_public(model.name) or tests | length > 0) %}
{% endmacro %}


{# Compares the stamps that the calling model should have with those that it was built from. #}
{% macro stale_days(starts_afresh) %}
    {% set query %}
        with stamps as (
            select subject, day, stamp, 1 as side from ({{ liftline.wanted_stamps() }}) as wanted
            {% if not starts_afresh %}
            union all
            select subject, day, stamp, 2 as side from {{ liftline.ledger() }}
            where model = {{ liftline.quote(model.name) }} and subject is not null
            {% endif %}
        ),

        stale as (
            select subject, day from stamps group by subject, day, stamp having count(*) = 1
        )

        select subject, min(day) as first_day, max(day) as last_day from stale
        where {{ liftline.is_live('subject') if liftline.meta().get('archives') else '1 = 1' }}
        group by subject
        order by subject
    {% endset %}
    {% set pending = {} %}
    {% for subject, first_day, last_day in run_query(query) %}
        {% do pending.update({subject: {'first_day': (first_day | string)[:10], 'last_day': (last_day | string)[:10]}}) %}
    {% endfor %}
    {% do return(pending) %}
{% endmacro %}


{% macro wanted_stamps() -%}
    {%- set table, scope = liftline.meta().stamps -%}
    select subject, day, stamp from {{ ref('liftline', table) }} where scope = {{ liftline.quote(scope) }}
{%- endmacro %}


{% macro announce(what, pending) %}
    {% set parts = [] %}
    {% for subject, days in pending.items() %}
        {% set is_dated = days.first_day > liftline.first_date() and days.last_day < liftline.last_date() %}
        {% do parts.append(subject ~ (' (' ~ days.first_day ~ ' to ' ~ days.last_day ~ ')' if is_dated else '')) %}
    {% endfor %}
    {% set more = ' and ' ~ (parts | length - 10) ~ ' more' if parts | length > 10 else '' %}
    {% do log('Liftline: ' ~ what ~ ' to redo: ' ~ (parts[:10] | join(', ') or 'none') ~ more, info=true) %}
{% endmacro %}
