{% do liftline.refresh({'subject': 'experiment', 'archives': true}) %}
{% do liftline.depends_on_inputs() %}

{% set definitions = liftline.load_config() if execute else liftline.no_definitions() %}
{% do liftline.cache().update({'definitions': definitions}) %}

{% set found = [definitions.experiments, definitions.ml_models, definitions.problems, definitions.settings.archives] %}
{% if execute and not found | select | list and not liftline.declarations().get('experiments') %}
    {% do log('Liftline: nothing is declared, so its tables are empty. Start with liftline__experiments.', info=true) %}
{% endif %}

{{ liftline.definition_rows(definitions) }}
