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


{# An experiment that is marked `archived: true` and not yet frozen. It freezes as it stands if a whole build gave its
   stored rows for this same declaration. Otherwise it is built once more, if its raw rows are still there. #}
{% macro archive(name, own, project, kept, errors) %}
    {% set previous, status = liftline.previous_definition(name), kept.get(name, {}).get('status') %}
    {% set is_whole = previous is not none and (kept[name].is_whole if status else liftline.is_stored_whole(name)) %}

    {# A declaration that has shrunk stands for the one that was last built, with any options that it still states. #}
    {% set earlier = fromyaml(previous.declaration) if previous and 'declaration' in previous else none %}
    {% set stated = liftline.without(own, ['archived']) %}
    {% set has_shrunk = not stated | select('in', ['assignments', 'variants', 'primary']) | list %}
    {% set options = dict((earlier or {}).items() | list + stated.items() | list) if has_shrunk else stated %}
    {% set is_edited = earlier is not none and options != earlier %}

    {% set faults = [] if stated or earlier is not none else ['its declaration says only `archived: true`'] %}
    {% set needs_no_look = is_whole and not stated and status != 'read_early' %}
    {% set loaded = liftline.load_experiment(name, dict(options, archived=true), project, faults) if not faults and not needs_no_look %}
    {% if loaded and previous and stated %}{% set is_edited = liftline.differs_from(previous, loaded.experiment) %}{% endif %}

    {% set must_build = is_edited or not is_whole %}
    {% if loaded and (must_build or status == 'read_early') %}
        {% do faults.extend(liftline.missing_rows(name, loaded, in_production=not previous)) %}
        {% if not faults %}
            {% set is_early = status != 'read_early' and liftline.may_read_early(loaded.inputs) %}
            {% do kept.update({name: {'status': 'archiving', 'is_whole': false, 'becomes': 'read_early' if is_early else 'archived'}}) %}
            {% do return(loaded) %}
        {% endif %}
    {% endif %}

    {% if not must_build %}
        {% do kept.update({name: {'status': 'archived', 'is_whole': true}}) %}
    {% elif previous %}
        {% do kept.update({name: {'status': 'archiving', 'is_whole': is_whole}}) %}
        {% do errors.append(liftline.why_not_archived(name, is_whole, faults[0])) %}
    {% else %}
        {# As in CI, which has none of production's records. #}
        {% do log('Liftline: ' ~ name ~ ' is left out. This target has no archive of it, and cannot build one: ' ~ faults[0], info=true) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# The experiment as this target last built it, or none. A build with no rows, or a sample, does not count. #}
{% macro previous_definition(name) %}
    {% set definitions = liftline.previous_definitions() %}
    {% set previous = definitions.experiments.get(name) %}
    {% do return(previous if previous and 'plan' not in previous and definitions.settings.reads_all_rows else none) %}
{% endmacro %}


{# The hashes are left out, since they also change with other experiments' declarations. #}
{% macro differs_from(previous, experiment) %}
    {% set as_stored = fromjson(tojson(experiment)) %}
    {% for key, value in liftline.without(previous, ['archived', 'declaration', 'hash', 'units_hash']).items() if as_stored.get(key) != value %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# Whether this command also builds a model that only archived experiments read. Liftline does not depend on such a
   model, so dbt may build it last. By the next build it is at least as recent as it should have been in this one. #}
{% macro may_read_early(inputs) %}
    {% for table in inputs.values() | map(attribute='from') | reject('in', liftline.live_tables()) %}
        {% set node = liftline.node_of(table) %}
        {% if node.resource_type != 'source' and node.unique_id in selected_resources %}{% do return(true) %}{% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{% macro why_not_archived(name, is_whole, fault) %}
    {% set need, remedy = (
        'it was edited after its last build', 'The report shows that build. To archive it so, shorten the declaration to `{archived: true}`.'
    ) if is_whole else (
        'its last build did not finish', 'Its stored rows are kept, and left out of the report until it can be built.'
    ) %}
    {% do return(
        'liftline__experiments.' ~ name ~ ': ' ~ need ~ ', so it has to be built once more to be archived, but ' ~ fault ~ '. '
        ~ remedy ~ ' ' ~ liftline.how_to_delete(name)
    ) %}
{% endmacro %}
