{% macro plan_options(shapes) %}
    {% set plan = {
        'population': {'type': 'mapping', 'shape': 'attributes', 'required': true},
        'metrics': {'type': 'entries', 'required': true},
        'mde': shapes.entry.mde,
        'variants': {'type': 'weights', 'default': {'control': 1, 'treatment': 1}},
    } %}
    {% for key in [
        'label', 'hypothesis', 'attributes', 'unit_type', 'control', 'start', 'end', 'secondary', 'guardrails', 'window_days',
        'lookback_days', 'alpha', 'power', 'correction', 'correction_over', 'design', 'min_days', 'cuped',
    ] %}
        {% do plan.update({key: shapes.experiment[key]}) %}
    {% endfor %}
    {% do return({'plan': plan}) %}
{% endmacro %}


{# Adds each plan to `experiments`, as an experiment with one variant, so that the same models measure it. #}
{% macro load_plans(declared, sound, shapes, settings, archives, experiments, inputs, problems) %}
    {% for name, own in declared.plans.items() %}
        {% set place, errors, its_inputs = 'liftline__plans.' ~ name, [], {} %}
        {% set plan = liftline.check_mapping(place, liftline.with_plan_defaults(own, declared.defaults, shapes), 'plan', shapes, errors) %}
        {% if name in declared.experiments or name in archives %}
            {% do errors.append(place ~ ': an experiment has the same name; rename the plan, or remove it') %}
        {% endif %}
        {% if not errors %}{% do liftline.check_plan(place, plan, declared, errors) %}{% endif %}
        {% set rehearsal = liftline.rehearsal(place, plan, shapes, settings, errors) if not errors %}
        {% if not errors %}{% do liftline.resolve_experiment(place, name, rehearsal, sound, its_inputs, errors) %}{% endif %}
        {% if liftline.note_problems(problems, name, errors) %}
            {% set logs_variants = declared.defaults.get('assignments') is mapping and 'experiment' in declared.defaults.assignments %}
            {% do plan.update({'overrides': declared.defaults | list, 'logs_variants': logs_variants}) %}
            {% do experiments.update({name: dict(rehearsal, timezone=settings.timezone, plan=plan)}) %}
            {% do liftline.merge_inputs(inputs, its_inputs) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# A plan takes the defaults that its experiment would, except for those that belong to one launch. #}
{% macro with_plan_defaults(own, defaults, shapes) %}
    {% set shared = {} %}
    {% for key, value in defaults.items() if key in shapes.plan and key not in ['label', 'hypothesis', 'start', 'end'] %}
        {% do shared.update({key: value}) %}
    {% endfor %}
    {% do return(liftline.with_defaults(own, shared)) %}
{% endmacro %}


{# Checks a plan as the experiment that it would become, and gives each metric its effect. #}
{% macro check_plan(place, plan, declared, errors) %}
    {% for entry in plan.metrics if not entry.mde and not entry.margin %}
        {% if entry.absolute %}
            {% do errors.append(place ~ ': `' ~ entry.metric ~ '` is `absolute`, so it needs an `mde` of its own') %}
        {% elif not plan.mde %}
            {% do errors.append(place ~ ': `mde` is missing; give the smallest lift worth finding, such as `mde: 0.05` for 5%') %}
        {% endif %}
        {% do entry.update({'mde': plan.mde}) %}
    {% endfor %}
    {% if not plan.metrics %}{% do errors.append(place ~ ': `metrics` needs at least one metric') %}{% endif %}
    {% if plan.variants.values() | select('eq', 0) | list %}
        {% do errors.append(place ~ '.variants: a variant of weight 0 cannot be sized; leave it out') %}
    {% endif %}
    {% if plan.design not in [none, 'fixed'] and not plan.population.time %}
        {% do errors.append(place ~ ': `design: ' ~ plan.design ~ '` needs a `time` on the population') %}
    {% endif %}
    {% if errors %}{% do return(none) %}{% endif %}

    {# The plan is what finds the end and the planned units. #}
    {% set experiment = dict(plan, primary=plan.metrics, assignments={}, ramps={}, stopped=none, targeting=none, planned_units=2) %}
    {% do liftline.check_experiment(place, experiment, declared, errors) %}
    {% do plan.update({'control': experiment.control, 'design': plan.design or 'fixed'}) %}
{% endmacro %}


{# The experiment that puts the whole population in one variant. #}
{% macro rehearsal(place, plan, shapes, settings, errors) %}
    {% set population = liftline.resolve_input(place ~ '.population', 'assignments', plan.population, errors) %}
    {% if errors %}{% do return(none) %}{% endif %}

    {# An earlier visit was no exposure, and must not cut short the unit's pre-period. #}
    {% set conditions = [liftline.read_column(population.where)] if population.where else [] %}
    {% if population.time and plan.start %}
        {% do conditions.append(liftline.read_day(population.time, settings.timezone) ~ " >= date '" ~ plan.start ~ "'") %}
    {% endif %}

    {% set experiment = {} %}
    {% for key, option in shapes.experiment.items() %}
        {% do experiment.update({key: plan.get(key, option.get('default'))}) %}
    {% endfor %}
    {% do return(dict(
        experiment,
        assignments=dict(plan.population, variant="'all'", experiment=none, where=conditions | join(' and ') or none),
        variants={'all': 1},
        control='all',
        primary=plan.metrics,
    )) %}
{% endmacro %}
