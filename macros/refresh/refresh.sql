{# Every model of the package starts with this. It gives the definitions. `meta` may hold:

   subject     the column that names whose rows these are, such as `experiment`
   archives    true if the rows of archived and faulty experiments are kept, even by --full-refresh
   stamps      [model, scope]: only rows whose stamps changed are replaced; without it, all are
   day         the date column that the stamps go by; without it, a subject is replaced whole
   appends     true for a record of what happened: rows are added, and none is ever deleted
   standalone  true for a model that reads neither the definitions nor the ledger, so that it can be built alone
   view        true for a view #}
{% macro refresh(meta={}) %}
    {% do config(materialized='liftline_refresh', meta=meta) %}
    {% if execute %}
        {% do liftline.require_own_materialization() %}
        {% if flags.WHICH in ['build', 'run', 'retry'] %}{% do liftline.wait_for_other_builds() %}{% endif %}
    {% endif %}
    {% if meta.get('standalone') %}{% do return(none) %}{% endif %}

    {% do ref('liftline', 'int_liftline__ledger') %}
    {% if 'stamps' in meta %}{% do ref('liftline', meta.stamps[0]) %}{% endif %}
    {% if model.name != 'int_liftline__definitions' %}{% do return(liftline.definitions()) %}{% endif %}
{% endmacro %}


{% macro meta() %}
    {% do return(model.config.get('meta') or {}) %}
{% endmacro %}


{% macro is_public(name) %}
    {% do return(name.startswith('liftline__')) %}
{% endmacro %}
