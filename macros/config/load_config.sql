{# Checks the declarations against each other and the warehouse. A faulty item is left out, with a problem. #}
{% macro load_config() %}
    {% set shapes = liftline.options() %}
    {% set problems = [] %}
    {% set raw = liftline.declarations() %}
    {% set declared = liftline.named_sections(raw, problems) %}

    {% set errors = [] %}
    {% set settings = liftline.check_mapping('', {'timezone': raw.get('timezone'), 'as_of': raw.get('as_of')}, 'settings', shapes, errors) %}
    {% if declared.experiments | length > liftline.limits().experiments %}
        {% do errors.append('liftline__experiments: ' ~ declared.experiments | length ~ ' are declared, and the limit is ' ~ liftline.limits().experiments) %}
    {% endif %}
    {% for key in declared.defaults if key not in shapes.experiment %}
        {% do errors.append('liftline__defaults: no option `' ~ key ~ '`' ~ liftline.suggest(key, shapes.experiment)) %}
    {% endfor %}
    {% set can_run = liftline.note_problems(problems, none, errors) %}

    {% set sound = {'facts': {}, 'metrics': {}} %}
    {% for name, fact in declared.facts.items() %}
        {% set place, errors = 'liftline__facts.' ~ name, [] %}
        {% set fact = liftline.check_mapping(place, fact, 'fact', shapes, errors) %}
        {% if liftline.note_problems(problems, none, errors) %}{% do sound.facts.update({name: fact}) %}{% endif %}
    {% endfor %}
    {% for name, metric in declared.metrics.items() %}
        {% set place, errors = 'liftline__metrics.' ~ name, [] %}
        {% set metric = liftline.check_mapping(place, metric, 'metric', shapes, errors) %}
        {% if not errors %}{% do liftline.check_metric(place, metric, declared, errors) %}{% endif %}
        {% if liftline.note_problems(problems, none, errors) %}{% do sound.metrics.update({name: metric}) %}{% endif %}
    {% endfor %}

    {% set timezone = settings.timezone or 'UTC' %}
    {% set today = modules.datetime.datetime.now(modules.pytz.timezone(timezone)).date().isoformat() %}
    {% set project = {'declared': declared, 'sound': sound, 'shapes': shapes, 'timezone': timezone, 'as_of': settings.as_of or today} %}
    {% set kept = liftline.kept_experiments(liftline.ledger_entries()) %}
    {% set experiments, inputs = {}, {} %}
    {% for name, own in declared.experiments.items() %}
        {% set errors = [] %}
        {% set loaded = liftline.load_or_keep(name, own, project, kept, errors) if can_run else liftline.keep_while_faulty(name, kept) %}
        {% do liftline.note_problems(problems, name, errors) %}
        {% if loaded %}
            {% do experiments.update({name: loaded.experiment}) %}
            {% do liftline.merge_inputs(inputs, loaded.inputs) %}
        {% endif %}
    {% endfor %}
    {% if can_run %}{% do liftline.release_removed(kept, declared.experiments) %}{% endif %}

    {% set ml_models = liftline.load_ml_models(declared, sound, shapes, experiments, inputs, problems) if can_run else {} %}
    {% if can_run %}{% do liftline.load_plans(declared, sound, shapes, settings, kept, experiments, inputs, problems) %}{% endif %}
    {% do liftline.check_allocations(declared, shapes, problems) %}

    {% set id_kinds = inputs.values() | map(attribute='unit') | map(attribute='kind') | unique | list %}
    {% do settings.update({
        'timezone': timezone,
        'today': today,
        'id_kind': 'integer' if id_kinds == ['integer'] else 'text',
        'run': invocation_id,
        'reads_all_rows': liftline.reads_all_rows(),
    }) %}
    {% do settings.update(liftline.kept_settings(kept, experiments)) %}
    {% do liftline.hash_definitions(settings, inputs, experiments) %}
    {% do return({'settings': settings, 'inputs': inputs, 'experiments': experiments, 'ml_models': ml_models, 'problems': problems}) %}
{% endmacro %}


{# One declaration as the resolved `experiment` and its `inputs`, or none with its faults in `errors`.
   `project` holds what is `declared`, the `sound` facts and metrics, the `shapes` of options, `timezone` and `as_of`. #}
{% macro load_experiment(name, own, project, errors) %}
    {% set place, inputs = 'liftline__experiments.' ~ name, {} %}
    {% set merged = liftline.expand_allocation(place, own, project.declared.defaults, errors) %}
    {% set experiment = liftline.check_mapping(place, merged, 'experiment', project.shapes, errors) if not errors %}
    {% if not errors %}{% do liftline.check_experiment(place, experiment, project.declared, errors) %}{% endif %}
    {% if not errors %}{% do liftline.resolve_experiment(place, name, experiment, project.sound, inputs, errors) %}{% endif %}
    {% if errors %}{% do return(none) %}{% endif %}

    {# These two let the edit that archives it be compared with what was built. #}
    {% set facts = {} %}
    {% for key, fact in inputs.items() if fact.kind == 'fact' %}
        {% do facts.update({key: liftline.digest(dict(fact, measures=none, loaded_at=none))}) %}
    {% endfor %}
    {% do experiment.update({'timezone': project.timezone, 'facts': facts, 'declaration': toyaml(liftline.without(own, ['archived']))}) %}
    {% do return({'experiment': experiment, 'inputs': inputs}) %}
{% endmacro %}


{# Each section as a mapping with text keys. #}
{% macro named_sections(raw, problems) %}
    {% set sections = {} %}
    {% for section, items in raw.items() if section not in ['timezone', 'as_of'] %}
        {% set named, errors = {}, [] %}
        {% if items is mapping %}
            {% for key, item in items.items() %}
                {% set name = liftline.check_value('liftline__' ~ section, key, {'type': 'text'}, none, errors) %}
                {% if name %}{% do named.update({name: item}) %}{% endif %}
            {% endfor %}
        {% elif items %}
            {% do errors.append('liftline__' ~ section ~ ': expected a mapping from names to options, with no `-` before them') %}
        {% endif %}
        {% do liftline.note_problems(problems, none, errors) %}
        {% do sections.update({section: named}) %}
    {% endfor %}
    {% do return(sections) %}
{% endmacro %}


{# Files each error as a problem, and says whether there were none. #}
{% macro note_problems(problems, subject, errors) %}
    {% for message in errors | unique(case_sensitive=true) %}
        {% do problems.append({'subject': subject, 'message': message}) %}
    {% endfor %}
    {% do return(not errors) %}
{% endmacro %}


{# An experiment's own options over the defaults. An input with no `from` of its own refines the default one. #}
{% macro with_defaults(own, defaults) %}
    {% if own is not mapping %}{% do return(own) %}{% endif %}
    {% set merged = defaults.copy() %}
    {% do merged.update(own) %}
    {% for key in ['assignments', 'attributes'] if own.get(key) is mapping and defaults.get(key) is mapping and 'from' not in own[key] %}
        {% do merged.update({key: defaults[key].copy()}) %}
        {% do merged[key].update(own[key]) %}
    {% endfor %}

    {# A metric to which the experiment gives a role of its own leaves the default lists. #}
    {% set lists = ['primary', 'metrics', 'secondary', 'guardrails'] %}
    {% set claimed = [] %}
    {% for key in lists if key in own %}{% do claimed.extend(liftline.entry_names(own[key])) %}{% endfor %}
    {% for key in lists if claimed and key not in own and merged.get(key) %}
        {% set entries = liftline.as_list(merged[key]) %}
        {% do merged.update({key: zip(entries, liftline.entry_names(entries)) | rejectattr(1, 'in', claimed) | map(attribute=0) | list}) %}
    {% endfor %}
    {% do return(merged) %}
{% endmacro %}


{% macro entry_names(entries) %}
    {% set names = [] %}
    {% for entry in liftline.as_list(entries) %}{% do names.append(entry.get('metric') if entry is mapping else entry) %}{% endfor %}
    {% do return(names) %}
{% endmacro %}


{% macro as_list(value) %}
    {% do return(value if value is sequence and value is not string and value is not mapping else [value]) %}
{% endmacro %}


{% macro without(mapping, keys) %}
    {% do return(dict(mapping.items() | rejectattr(0, 'in', keys))) %}
{% endmacro %}
