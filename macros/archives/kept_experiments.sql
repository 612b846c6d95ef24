{# A build leaves alone the stored rows of some experiments. The ledger lists each with `is_whole`, which says whether
   those rows are what one whole build gave, and a `status`:

   archived    Frozen. No edit to its declaration has any effect.
   archiving   Marked `archived: true`, but it has to be built once more before it is frozen.
   read_early  The same, and built once, but perhaps before dbt had rebuilt its models. `as_of` is that build's day.
   faulty      Not archived. Its rows are kept in case it is archived before it can be built again. #}
{% macro kept_experiments(entries) %}
    {% set kept = {} %}
    {% for entry in entries.values() if 'archive' in entry %}
        {# Format 2 lists only frozen archives, by name alone. #}
        {% do kept.update({entry.archive: dict({'status': 'archived', 'is_whole': true}, **liftline.without(entry, ['archive']))}) %}
    {% endfor %}
    {% do return(kept) %}
{% endmacro %}


{# What later models and the report need to know: whose rows stay as they are (`archives`), and which of those are
   `hidden` from readers. #}
{% macro kept_settings(kept, experiments) %}
    {% set settings = {'kept': kept, 'archives': kept | reject('in', experiments) | sort, 'hidden': []} %}
    {% for name in settings.archives if kept[name].status == 'faulty' or not kept[name].is_whole %}
        {% do settings.hidden.append(name) %}
    {% endfor %}
    {% do return(settings) %}
{% endmacro %}


{# At the start of a build, before any rows are touched. #}
{% macro protect_kept_experiments() %}
    {% do liftline.record_kept(liftline.cache().definitions.settings.kept) %}
{% endmacro %}


{# At the end of a whole build, for the archived experiments that it analysed. #}
{% macro finish_archiving() %}
    {% set kept = liftline.kept_experiments(liftline.ledger_entries()) %}
    {% for name, entry in liftline.cache().definitions.settings.kept.items() if 'becomes' in entry and name in kept %}
        {% do kept.update({name: dict(entry.becomes, is_whole=true)}) %}
    {% endfor %}
    {% do liftline.record_kept(kept) %}
{% endmacro %}


{# Makes the ledger list these experiments and no others. #}
{% macro record_kept(kept) %}
    {% set recorded = liftline.kept_experiments(liftline.ledger_entries()) %}
    {% for name in recorded if name not in kept %}{% do liftline.erase_from_ledger(liftline.ledger_key(name)) %}{% endfor %}
    {% for name, entry in kept.items() if recorded.get(name) != liftline.without(entry, ['becomes']) %}
        {% do liftline.erase_from_ledger(liftline.ledger_key(name)) %}
        {% do liftline.write_entry(liftline.ledger_key(name), dict(liftline.without(entry, ['becomes']), archive=name)) %}
    {% endfor %}
{% endmacro %}


{% macro ledger_key(experiment) %}
    {% do return('archive:' ~ liftline.digest(experiment)) %}
{% endmacro %}
