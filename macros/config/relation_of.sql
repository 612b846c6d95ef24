{# The relation that a `from` names, or none if it is malformed. Only archived experiments name tables that are not
   dependencies, and one of those is none too if it has left the project. #}
{% macro relation_of(table) %}
    {% set parts = liftline.parts_of_table(table) %}
    {% if not parts %}{% do return(none) %}{% endif %}

    {% set kind, owner, name = parts %}
    {% if execute and table not in liftline.live_tables() %}
        {% set node = liftline.node_of(table) %}
        {% if not node %}{% do return(none) %}{% endif %}
        {% if kind != 'source' %}
            {% set own = liftline.relation_of_node(node) %}
            {% set is_here = node.unique_id in selected_resources or (load_relation(own) and not invocation_args_dict.get('favor_state')) %}
            {% do return(liftline.relation_of_node(node.defer_relation) if node.get('defer_relation') and not is_here else own) %}
        {% endif %}
    {% endif %}
    {% do return(source(owner, name) if kind == 'source' else ref(owner, name)) %}
{% endmacro %}


{# A `from` as `source` or `package`, the name of that source or package, and the table's name. #}
{% macro parts_of_table(table) %}
    {% set parts = modules.re.fullmatch('(source|package):\\s*([^.]+)[.](.+)', table) %}
    {% if parts %}{% do return((parts[1], parts[2], parts[3])) %}{% endif %}
    {# dbt stops at a ref() to nothing, so what is unlikely to be a model's name, such as `raw.orders`, is not tried. #}
    {% do return(('package', project_name, table) if modules.re.fullmatch('(?![0-9-]+$)[\\w-]+', table) else none) %}
{% endmacro %}


{# dbt's node for a well-formed `from`, or none. #}
{% macro node_of(table) %}
    {% set kind, owner, name = liftline.parts_of_table(table) %}
    {% if kind == 'source' %}
        {% do return(graph.sources.values() | selectattr('source_name', 'eq', owner) | selectattr('name', 'eq', name) | first | default(none)) %}
    {% endif %}
    {% for node in graph.nodes.values() | selectattr('name', 'eq', name) | selectattr('package_name', 'eq', owner)
        if node.resource_type in ['model', 'seed', 'snapshot'] and node.get('version') | string == node.get('latest_version') | string %}
        {% do return(node) %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}
