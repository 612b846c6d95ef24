{# Brings a table up to date, and notes in the ledger what it was built from. `refresh` lists a model's options. #}
{% materialization liftline_refresh, default %}
    {% set relation = this.incorporate(type='view' if liftline.meta().get('view') else 'table') %}
    {% set existing = load_cached_relation(this) %}
    {% set work = liftline.work() %}

    {% if work.skipped_as %}
        {% if work.reason %}{% do log(model.name ~ ' is left as it is, because ' ~ work.reason, info=true) %}{% endif %}
        {% call noop_statement('main', work.skipped_as) %}{{ sql }}{% endcall %}
        {% do return({'relations': [existing] if existing else []}) %}
    {% endif %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {# Such a hook commits, which releases the locks. #}
    {% if pre_hooks | rejectattr('transaction') | list %}{% do liftline.wait_for_other_builds() %}{% endif %}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}

    {% if model.name == 'int_liftline__ledger' %}
        {% do liftline.create_ledger_if_missing() %}
        {% call noop_statement('main', 'UNCHANGED' if existing else 'OK') %}{{ sql }}{% endcall %}
    {% else %}
        {% do liftline.write_model(existing, relation, liftline.without_limit_aliases(sql), work) %}
    {% endif %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do apply_grants(relation, config.get('grants'), should_revoke=existing is not none) %}
    {% do persist_docs(relation, model) %}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do return({'relations': [relation]}) %}
{% endmaterialization %}


{% macro write_model(existing, relation, sql, work) %}
    {% if work.entry and model.name == 'int_liftline__definitions' %}{% do liftline.create_ledger_if_missing() %}{% endif %}
    {% do liftline.before_write() %}
    {% if work.entry and model.name == 'int_liftline__definitions' %}{% do liftline.protect_kept_experiments() %}{% endif %}
    {# Where there are no transactions, a build that dies from here on leaves no entry, and the next starts afresh. #}
    {% if not liftline.meta().get('standalone') %}{% do liftline.erase_from_ledger(model.name) %}{% endif %}

    {% set later_slices = liftline.start_slices(work) %}
    {% set sql = sql if work.adds_rows else 'select * from (\n' ~ sql ~ '\n) as no_rows where 1 = 0' %}
    {% if existing and work.keeps_rows %}
        {% if existing.is_view %}{% do liftline.copy_clone(existing, liftline.row_keys()) %}{% endif %}
        {% do liftline.replace_rows(relation, sql, work) %}
    {% elif existing and liftline.can_refill(existing, relation, sql) %}
        {% do liftline.refill(relation, sql, work) %}
    {% else %}
        {% do liftline.replace_table(existing, relation, sql) %}
    {% endif %}
    {% do liftline.add_slices(relation, sql, later_slices) %}

    {% if work.entry %}{% do liftline.enter_in_ledger(work) %}{% endif %}
    {% if work.entry and model.name == 'liftline__build' %}{% do liftline.finish_archiving() %}{% endif %}
{% endmacro %}


{# Under --empty and --sample, dbt turns a `ref` into a subquery, and some adapters give it an alias in front of ours. #}
{% macro without_limit_aliases(sql) %}
    {% do return(sql if liftline.reads_all_rows() else modules.re.sub(' _dbt_(limit|et_filter)_subq_\\w+(?= as )', '', sql)) %}
{% endmacro %}
