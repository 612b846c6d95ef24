{# Where this target keeps one of Liftline's models. State is never reached through `ref`, which dbt may point at
   another target (--defer) or cut to no rows (--empty). #}
{% macro own_relation(name) %}
    {% do return(liftline.relation_of_node(graph.nodes['model.liftline.' ~ name]) if execute else this) %}
{% endmacro %}


{# Where the target that this command defers to keeps a model, or none. It is only ever read. #}
{% macro deferred_relation(name) %}
    {% set node = graph.nodes['model.liftline.' ~ name].get('defer_relation') %}
    {% do return(liftline.relation_of_node(node) if node else none) %}
{% endmacro %}


{% macro relation_of_node(node) %}
    {% do return(api.Relation.create(database=node.database, schema=node.schema, identifier=node.alias)) %}
{% endmacro %}


{# Whether `ref` gives another target's copy of a parent of the calling model. #}
{% macro is_deferred(name) %}
    {% do return(ref('liftline', name).render() | lower != liftline.own_relation(name).render() | lower) %}
{% endmacro %}


{# Whether this target has a model as a table. Where `dbt clone` cannot copy a table it leaves a view of the original,
   and PostgreSQL would pass a write to that view on to the original. #}
{% macro has_own_table(name) %}
    {% set relation = load_relation(liftline.own_relation(name)) %}
    {% do return(relation is not none and not relation.is_view) %}
{% endmacro %}


{# False under --empty and --sample, when what is built says nothing true about any experiment. #}
{% macro reads_all_rows() %}
    {% do return(not (invocation_args_dict.get('empty') or invocation_args_dict.get('sample'))) %}
{% endmacro %}


{# A top-level setting in the user's project overrides a package's own, and dbt's materializations would replace the
   records. This runs while the model is compiled, before its table is touched. #}
{% macro require_own_materialization() %}
    {% if model.config.materialized != 'liftline_refresh' %}
        {% do exceptions.raise_compiler_error(
            '`+materialized: ' ~ model.config.materialized ~ '` in your dbt_project.yml also applies to Liftline, and would '
            ~ "erase its records. None of Liftline's tables was changed. Add this line under `models:`\n\n"
            ~ '  liftline: {+materialized: liftline_refresh}\n'
        ) %}
    {% endif %}
{% endmacro %}
