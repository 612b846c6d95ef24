{# Gives up one archive: `dbt run-operation liftline.delete_archive --args '{name: old_test}'`.
   It leaves the report at once, and the next build deletes its aggregates. #}
{% macro delete_archive(name) %}
    {% set name = name | string %}
    {% set kept = liftline.kept_experiments(liftline.ledger_entries()) %}
    {% if name not in kept %}
        {% do exceptions.raise_compiler_error('The target `' ~ target.name ~ '` has no archive `' ~ name ~ '`' ~ liftline.suggest(name, kept)) %}
    {% elif not (liftline.has_own_table('int_liftline__ledger') and liftline.has_own_table('int_liftline__definitions')) %}
        {% do exceptions.raise_compiler_error("These tables are views of another target's. Run `dbt build` first, which copies them.") %}
    {% endif %}

    {% do liftline.delete_rows(liftline.own_relation('int_liftline__definitions'), 'experiment = ' ~ liftline.quote(name), ['experiment']) %}
    {% do liftline.erase_from_ledger(liftline.ledger_key(name)) %}
    {% do adapter.commit() %}
    {% do log('Liftline: deleted the archive ' ~ name ~ '. If it is still declared in full, the next build analyses the rows that remain.', info=true) %}
{% endmacro %}


{% macro how_to_delete(name) %}
    {% set arguments = tojson({'name': name}) | replace("'", "'\\''") %}
    {% do return("To give up the stored results, run `dbt run-operation liftline.delete_archive --args '" ~ arguments ~ "'`") %}
{% endmacro %}
