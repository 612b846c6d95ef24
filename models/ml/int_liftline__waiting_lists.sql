{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh() %}
{% do liftline.depends_on_scores() %}

{{ liftline.waiting_list_rows(ref('liftline__top_units')) }}
