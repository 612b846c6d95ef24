"""Loads the result lists into the warehouse, as the seeds of a throw-away project on the user's profile."""

import tempfile
from pathlib import Path

import pandas as pd
import yaml

from liftline.exports.files import as_csv
from liftline.exports.lists import ResultList
from liftline.warehouse.aggregates import Aggregates
from liftline.warehouse.dbt import Project

PREFIX = "liftline_results__"

# dbt would otherwise put the target's schema in front of this one.
_EXACT_SCHEMA = "{% macro generate_schema_name(name, node) %}{{ name or target.schema }}{% endmacro %}"
# dbt-spark pastes a seed's values into its SQL unescaped, and writes a null as 'None'.
_SPARK_ROWS = r"""
{% macro spark__load_csv_rows(model, table) %}
    {% for rows in table.rows | batch(500) %}
        {% call statement() %}
            insert into {{ this }} values
            {% for row in rows %}(
                {%- for name, text in row.items() -%}
                    {%- set escaped = text | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '$\\{') -%}
                    cast({{ 'null' if text is none else "'" ~ escaped ~ "'" }} as {{ model.config.column_types[name] }})
                    {{- ', ' if not loop.last -}}
                {%- endfor -%}
            ){{ ', ' if not loop.last }}{% endfor %}
        {% endcall %}
    {% endfor %}
{% endmacro %}
"""
# Dropping a table would drop its grants and the views that read it. Redshift inherits this macro.
_REFILL_IN_PLACE = """
{% macro postgres__reset_csv_table(model, full_refresh, old_relation, table) %}
    {% set stored = adapter.get_columns_in_relation(old_relation) | map(attribute='name') | list %}
    {% for name in table.column_names if name not in stored %}
        {% call statement() %}
            alter table {{ old_relation }} add column {{ adapter.quote(name) }} {{ model.config.column_types[name] }}
        {% endcall %}
    {% endfor %}
    {# Without the lock, two reports at once would each delete only the old rows, and both add theirs. #}
    {% call statement() %}
        lock table {{ old_relation }} {{ 'in exclusive mode' if target.type == 'postgres' }};
        delete from {{ old_relation }}
    {% endcall %}
    {% do return('') %}
{% endmacro %}
"""
_BIG = "target.type in ['bigquery', 'spark', 'databricks']"
_TYPES = {
    "text": f"{{{{ 'string' if {_BIG} else 'varchar(65535)' }}}}",
    "number": f"{{{{ 'float64' if target.type == 'bigquery' else 'double' if {_BIG} else 'double precision' }}}}",
    "integer": "{{ 'int64' if target.type == 'bigquery' else 'bigint' }}",
    "boolean": "boolean",
    "date": "date",
}


def write_back(project: Project, aggregates: Aggregates, lists: dict[str, ResultList]) -> str:
    """Refills one table for each list, beside Liftline's own, and returns their schema."""
    home = aggregates.table("build").iloc[0]
    seeds = {"+schema": home["home_schema"], "+quote_columns": True, "+full_refresh": True}
    if pd.notna(home["home_database"]):
        seeds["+database"] = home["home_database"]
    for name, table in lists.items():
        seeds[PREFIX + name] = {"+column_types": {column: _TYPES[kind] for column, kind in table.columns.items()}}
    profile = yaml.safe_load((project.directory / "dbt_project.yml").read_bytes()).get("profile")
    settings = {
        "name": "liftline_results",
        "config-version": 2,
        "profile": profile,
        "seeds": {"liftline_results": seeds},
    }

    with tempfile.TemporaryDirectory() as temporary:
        files = {
            "dbt_project.yml": yaml.safe_dump(settings),
            "macros/schema.sql": _EXACT_SCHEMA,
            "macros/refill.sql": _REFILL_IN_PLACE,
            "macros/spark_rows.sql": _SPARK_ROWS,
            **{f"seeds/{PREFIX}{name}.csv": as_csv(table.columns, table.rows) for name, table in lists.items()},
        }
        for name, text in files.items():
            path = Path(temporary, name)
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="")
        project.run(["seed", "--project-dir", temporary, "--target-path", "target", "--no-write-json"])
    return str(home["home_schema"])
