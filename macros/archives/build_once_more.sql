{# Has this build analyse an experiment that is being archived, and says in `kept` what it then `becomes`.

   Liftline does not depend on the models that only archives read, so dbt may rebuild those later, or not at all.
   Such an experiment is read only up to a day by which they are known to have been rebuilt. #}
{% macro build_once_more(name, loaded, project, kept, errors) %}
    {% set experiment, entry = loaded.experiment, kept.get(name, {}) %}
    {% set unordered = liftline.unordered_inputs(loaded.inputs) %}
    {% set last_build = liftline.stored_coverage(name) if liftline.previous_definition(name) else [] %}
    {% set last_as_of = last_build | map(attribute='as_of') | map('string') | first | default('') %}
    {% set becomes = {'status': 'archived'} %}

    {% if unordered and entry.get('status') == 'read_early' %}
        {% set unbuilt = unordered | rejectattr('is_selected') | map(attribute='input') | list %}
        {% for table in liftline.tables_that_end_too_soon(unbuilt, experiment) %}
            {% do errors.append(
                'liftline__experiments.' ~ name ~ ': it is not yet archived, because `' ~ table ~ '` has no rows as late as `stopped`. '
                ~ 'Build that model together with Liftline, or leave out `archived: true` for one build'
            ) %}
        {% endfor %}
        {% if errors %}{% do return(none) %}{% endif %}
        {% do experiment.update({'as_of_limit': entry.as_of}) %}

    {% elif unordered and last_as_of and (experiment.stopped or '') < last_as_of[:10] %}
        {% do experiment.update({'as_of_limit': last_as_of[:10]}) %}

    {% elif unordered %}
        {# It needs days that no whole build has seen. They will be there by the next build, which reads it again. #}
        {% set becomes = {'status': 'read_early', 'as_of': project.as_of} %}
        {% if last_as_of and liftline.tables_that_end_too_soon(unordered | map(attribute='input'), experiment) %}
            {% do experiment.update({'as_of_limit': last_as_of[:10]}) %}
        {% endif %}
    {% endif %}

    {% do kept.update({name: {'status': 'archiving', 'is_whole': false, 'becomes': becomes}}) %}
    {% do return(loaded) %}
{% endmacro %}


{# The inputs whose models Liftline does not depend on, each with whether this command also builds that model. #}
{% macro unordered_inputs(inputs) %}
    {% set unordered = [] %}
    {% for input in inputs.values() if input['from'] not in liftline.live_tables() %}
        {% set node = liftline.node_of(input['from']) %}
        {% if node.resource_type != 'source' %}{% do unordered.append({'input': input, 'is_selected': node.unique_id in selected_resources}) %}{% endif %}
    {% endfor %}
    {% do return(unordered) %}
{% endmacro %}


{# Of the inputs that should have rows on every day until the experiment stopped, the tables that have none so late. #}
{% macro tables_that_end_too_soon(inputs, experiment) %}
    {% set tables = [] %}
    {% for input in inputs if experiment.stopped and input.time and input.kind != 'attributes' and not input.get('sparse') %}
        {% set last_day = [experiment.stopped, experiment.end if input.kind == 'assignments' else none] | select | min %}
        {% if not liftline.count_rows(input, experiment, [(last_day, liftline.last_date())])[0] %}{% do tables.append(input['from']) %}{% endif %}
    {% endfor %}
    {% do return(tables) %}
{% endmacro %}
