{# An experiment that is marked `archived: true` and not yet frozen. It freezes as it stands if a whole build gave its
   stored rows for this same declaration. Otherwise it is built once more, if its raw rows are still there. #}
{% macro archive(name, own, project, kept, errors) %}
    {% set previous, entry = liftline.previous_definition(name), kept.get(name, {}) %}
    {% set is_whole = previous is not none and (entry.get('is_whole') or liftline.is_stored_whole(name)) %}
    {# Recent builds have left it out, or may have read its models too soon. #}
    {% set is_behind = entry.get('status') in ['faulty', 'read_early'] %}
    {% if is_whole and not is_behind and not liftline.without(own, ['archived']) %}
        {% do return(liftline.freeze(name, kept)) %}
    {% endif %}

    {% set faults = [] %}
    {% set loaded, is_edited = liftline.load_for_archive(name, own, previous, project, faults) %}
    {% set must_build = is_edited or not is_whole %}
    {% if not faults and (must_build or is_behind) %}
        {% do faults.extend(liftline.missing_rows(name, loaded, in_production=not previous)) %}
        {% if not faults %}{% do return(liftline.build_once_more(name, loaded, project, kept, errors)) %}{% endif %}
    {% endif %}

    {% if not must_build %}
        {% do liftline.freeze(name, kept) %}
    {% elif previous %}
        {% do kept.update({name: {'status': 'archiving', 'is_whole': is_whole}}) %}
        {% do errors.append(liftline.why_not_archived(name, is_whole, faults[0])) %}
    {% else %}
        {# As in CI, which has none of production's records. #}
        {% do log('Liftline: ' ~ name ~ ' is left out. This target has no archive of it, and cannot build one: ' ~ faults[0], info=true) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro freeze(name, kept) %}
    {% do kept.update({name: {'status': 'archived', 'is_whole': true}}) %}
    {% do return(none) %}
{% endmacro %}


{# The result of `load_experiment`, and whether the declaration differs from the `previous` definition.
   One that has shrunk stands for the one that was last built, with any options that it still states. #}
{% macro load_for_archive(name, own, previous, project, faults) %}
    {% set stated = liftline.without(own, ['archived']) %}
    {% set has_shrunk = not stated | select('in', ['assignments', 'variants', 'primary']) | list %}
    {% set earlier = fromyaml(previous.declaration) if previous and 'declaration' in previous else none %}
    {% if not stated and earlier is none %}
        {% do faults.append('its declaration says only `archived: true`') %}
        {% do return((none, false)) %}
    {% endif %}

    {% set options = dict((earlier or {}).items() | list + stated.items() | list) if has_shrunk else stated %}
    {% set loaded = liftline.load_experiment(name, dict(options, archived=true), project, faults) %}
    {% if not previous or not stated %}{% do return((loaded, false)) %}{% endif %}
    {% if earlier is not none %}
        {% do return((loaded, liftline.differs_from(previous, loaded.experiment) if loaded else options != earlier)) %}
    {% endif %}

    {# Format 2 did not store the declaration, so a shrunk one cannot be completed, and only dates can be compared. #}
    {% set new_dates = [] %}
    {% for key in ['start', 'end', 'stopped'] if key in stated and stated[key] | string != previous[key] | string %}
        {% do new_dates.append(key) %}
    {% endfor %}
    {% set is_edited = liftline.differs_from(previous, loaded.experiment) if loaded else new_dates | length > 0 %}
    {% if has_shrunk and (is_edited or not loaded) %}{% do faults.insert(0, 'it is not declared in full') %}{% endif %}
    {% do return((loaded, is_edited)) %}
{% endmacro %}


{# The hashes are left out, since they also change with other experiments' declarations. #}
{% macro differs_from(previous, experiment) %}
    {% set as_stored = fromjson(tojson(experiment)) %}
    {% for key, value in liftline.without(previous, ['archived', 'as_of_limit', 'declaration', 'hash', 'units_hash']).items() if as_stored.get(key) != value %}
        {% do return(true) %}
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
