{# The sound models by name, with their inputs added to `inputs`. A faulty one is left out, with a problem. #}
{% macro load_ml_models(declared, sound, shapes, experiments, inputs, problems) %}
    {% set resolved, own_inputs, loaded = {}, {}, {} %}
    {% for name, declaration in declared.ml_models.items() %}
        {% set place, errors, its_inputs = 'liftline__ml_models.' ~ name, [], {} %}
        {% set checked = liftline.check_mapping(place, declaration, 'ml_model', shapes, errors) %}
        {% if not errors %}{% do liftline.check_ml_model(place, name, checked, declared, sound, experiments, errors) %}{% endif %}
        {% if not errors %}{% do liftline.resolve_ml_model(place, name, checked, sound, its_inputs, errors) %}{% endif %}
        {% if liftline.note_problems(problems, name, errors) %}
            {% do resolved.update({name: checked}) %}
            {% do own_inputs.update({name: its_inputs}) %}
        {% endif %}
    {% endfor %}

    {% for name, ml_model in resolved.items() %}
        {% set errors = [] %}
        {% if ml_model.challenger_of %}{% do liftline.check_challenger(ml_model, resolved, errors) %}{% endif %}
        {% if liftline.note_problems(problems, name, errors) %}
            {% do loaded.update({name: ml_model}) %}
            {% do liftline.merge_inputs(inputs, own_inputs[name]) %}
        {% endif %}
    {% endfor %}

    {# Rivals score the same units, so an action on either one's list masks both. #}
    {% for ml_model in loaded.values() %}
        {% set champion = ml_model.challenger_of or ml_model.name %}
        {% set rivals = [ml_model, loaded[champion]] + loaded.values() | selectattr('challenger_of', 'eq', champion) | list %}
        {% set judged_on = rivals | map(attribute='experiment') | select | first | default(none) %}
        {% do ml_model.update({
            'holdout': liftline.holdout_of(experiments[judged_on]) if judged_on else none,
            'is_acted_on': rivals | selectattr('suppresses') | list | length > 0,
        }) %}
    {% endfor %}
    {% for ml_model in loaded.values() %}
        {% do ml_model.update({'series': liftline.series_of(ml_model, loaded)}) %}
    {% endfor %}
    {% do return(loaded) %}
{% endmacro %}


{% macro holdout_of(experiment) %}
    {% set splits = [['variants', experiment.variants], ['others', (experiment.targeting or {}).get('other_variants')]] %}
    {% set shares = {} %}
    {% for key, weights in splits + experiment.ramps | dictsort if weights %}
        {% do shares.update({key: weights.get(experiment.control, 0) / (weights.values() | sum or 1)}) %}
    {% endfor %}
    {% do return({
        'experiment': experiment.name, 'control': experiment.control, 'stopped': experiment.stopped,
        'share': shares.pop('variants'), 'share_of_others': shares.pop('others', none), 'share_from': shares,
    }) %}
{% endmacro %}


{# A series is a set of scored rows that are ranked together. A model has one for production and one for a reference
   table. A challenger has two more: its own and its champion's scores of the units that both scored. #}
{% macro series_of(ml_model, loaded) %}
    {% set series = [{'role': 'production', 'input': ml_model.scores, 'partner': none}] %}
    {% if ml_model.reference_input %}
        {% do series.append({'role': 'reference', 'input': ml_model.reference_input, 'partner': none}) %}
    {% endif %}
    {% if ml_model.challenger_of %}
        {% set champion = loaded[ml_model.challenger_of].scores %}
        {% do series.append({'role': 'challenger', 'input': ml_model.scores, 'partner': champion}) %}
        {% do series.append({'role': 'champion', 'input': champion, 'partner': ml_model.scores}) %}
    {% endif %}
    {% for each in series %}
        {% do each.update({'name': each.role ~ ':' ~ ml_model.name, 'model': ml_model.name}) %}
    {% endfor %}
    {% do return(series) %}
{% endmacro %}


{# What the report reads. #}
{% macro ml_queries() %}
    {% if not liftline.declares_ml_models() %}{% do return({}) %}{% endif %}
    {% set queries = {'lift_curves': 'select curves.*, period as period_day from ' ~ ref('liftline', 'liftline__lift_curves') ~ ' as curves'} %}
    {% for name in ['scored_days', 'ranking_sums', 'score_profiles', 'latest_thresholds', 'suppression', 'waiting_lists'] %}
        {% do queries.update({name: 'select * from ' ~ ref('liftline', 'int_liftline__' ~ name)}) %}
    {% endfor %}
    {% do queries.update({
        'score_ranges': 'select model, lowest, highest from ' ~ ref('liftline', 'int_liftline__reference_cells') ~ ' where feature = -1',
        'tail_steps': 'select model, cell, lowest from ' ~ ref('liftline', 'int_liftline__reference_cells') ~ ' where feature = -2',
        'blank_labels': 'select series, outcome, day, sum(row_count) as row_count from '
            ~ ref('liftline', 'int_liftline__blank_labels') ~ ' group by series, outcome, day',
        'input_rows': 'select input, sum(kept_rows) as kept_rows, sum(dropped_rows) as dropped_rows from '
            ~ ref('liftline', 'int_liftline__fingerprints') ~ " where part = '' group by input",
    }) %}
    {% do return(queries) %}
{% endmacro %}


{# With no model declared, the monitoring tables are disabled, and cost a build nothing. #}
{% macro declares_ml_models() %}
    {% do return(true if liftline.declarations().get('ml_models') else false) %}
{% endmacro %}
