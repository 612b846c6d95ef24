{% do liftline.refresh({'standalone': true}) %}

{{ liftline.ledger_rows([]) }}
