{# Decides whether this build analyses a declared experiment or keeps its stored rows. It gives the result of
   `load_experiment` or none, and brings `kept` up to date. #}
{% macro load_or_keep(name, own, project, kept, errors) %}
    {% if own is mapping and own.get('archived', project.declared.defaults.get('archived')) is true %}
        {% set is_settled = kept.get(name, {}).get('status') == 'archived' or not liftline.reads_all_rows() %}
        {% do return(none if is_settled else liftline.archive(name, own, project, kept, errors)) %}
    {% endif %}

    {% set loaded = liftline.load_experiment(name, own, project, errors) %}
    {% if loaded and name in kept and kept[name].status != 'faulty' and liftline.reads_all_rows() %}
        {% for gap in liftline.missing_rows(name, loaded) %}
            {% do errors.append(
                'liftline__experiments.' ~ name ~ ': its archive is kept and not rebuilt, because ' ~ gap ~ '. Put `archived: true` back. '
                ~ liftline.how_to_delete(name)
            ) %}
        {% endfor %}
    {% endif %}
    {% if errors %}{% do return(liftline.keep_while_faulty(name, kept)) %}{% endif %}
    {% do kept.pop(name, none) %}
    {% do return(loaded) %}
{% endmacro %}


{% macro keep_while_faulty(name, kept) %}
    {% if name not in kept and liftline.previous_definition(name) %}
        {% do kept.update({name: {'status': 'faulty', 'is_whole': liftline.is_stored_whole(name)}}) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# An archive outlasts its declaration. The rows of an experiment that was only faulty do not. #}
{% macro release_removed(kept, declared_names) %}
    {% for name in kept | reject('in', declared_names) | list if kept[name].status == 'faulty' %}{% do kept.pop(name) %}{% endfor %}
{% endmacro %}


{# The experiment as this target last built it, or none. A build with no rows, or a sample, does not count. #}
{% macro previous_definition(name) %}
    {% set definitions = liftline.previous_definitions() %}
    {% set previous = definitions.experiments.get(name) %}
    {% do return(previous if previous and 'plan' not in previous and definitions.settings.reads_all_rows else none) %}
{% endmacro %}
