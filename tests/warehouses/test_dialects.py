"""The SQL for the warehouses that no test connects to: it parses, and keeps rules that a parser does not know."""

import re
from pathlib import Path

import pytest
import sqlglot
from sqlfluff.core import dialect_selector
from sqlglot import exp
from sqlglot.optimizer.scope import traverse_scope

from tests.warehouses.everything import everything
from tests.warehouses.stand_in import ADAPTERS, statements_of_a_rebuild

MODELS = {path.stem for path in (Path(__file__).parents[2] / "models").rglob("*.sql")}

# Functions that sqlglot does not know, each from its warehouse's reference.
OWN_FUNCTIONS = {
    "snowflake": {"hash"},
    "bigquery": set(),
    "databricks": {"conv", "isnull", "xxhash64"},
    "redshift": {"fnv_hash"},
}


@pytest.fixture(scope="module")
def built(new_consumer):
    consumer = new_consumer()
    everything().install(consumer)
    consumer.dbt("run")
    consumer.warehouse.execute("delete from liftline__top_units where day = '2025-03-08'")  # so a list is due
    # Queries are described on DuckDB, which needs to know only the types of these functions.
    consumer.warehouse.execute(
        "create macro conv(digits, base, new_base) as '0'; create macro from_base(digits, base) as 0"
    )
    return consumer


@pytest.fixture(scope="module")
def sent(built):
    """The text of the statements by dialect, each with its model's name."""
    return {dialect: statements_of_a_rebuild(built.project, dialect) for dialect in ADAPTERS}


@pytest.fixture(scope="module")
def statements(sent):
    """The same, parsed."""
    return {
        dialect: [(model, tree) for model, sql in texts for tree in sqlglot.parse(sql, dialect) if tree]
        for dialect, texts in sent.items()
    }


def nodes(statements, *kinds):
    return [(model, node) for model, tree in statements for node in tree.find_all(*kinds)]


@pytest.mark.parametrize("dialect", ADAPTERS)
def test_every_model_parses(statements, dialect):
    assert {model for model, _ in nodes(statements[dialect], exp.Select)} >= MODELS - {"int_liftline__ledger"}
    unparsed = {tree.sql() for _, tree in nodes(statements[dialect], exp.Command)}
    assert {sql for sql in unparsed if not sql.lower().startswith("lock table")} == set()


@pytest.mark.parametrize("dialect", ADAPTERS)
def test_no_function_of_another_warehouse_is_called(statements, dialect):
    assert {node.name.lower() for _, node in nodes(statements[dialect], exp.Anonymous)} <= OWN_FUNCTIONS[dialect]


@pytest.mark.parametrize("dialect", ADAPTERS)
def test_no_reserved_word_is_a_name(statements, dialect):
    reserved = dialect_selector(dialect).sets("reserved_keywords")
    aliases = nodes(statements[dialect], exp.Alias, exp.TableAlias)
    assert {(model, node.alias_or_name) for model, node in aliases if node.alias_or_name.upper() in reserved} == set()


def test_redshift_gets_only_the_windows_and_queries_that_it_has(statements):
    for model, window in nodes(statements["redshift"], exp.Window):
        if window.args.get("order") and isinstance(window.this, exp.Sum | exp.Count | exp.Min | exp.Max | exp.Avg):
            assert window.args.get("spec") and window.args["spec"].text("kind").lower() == "rows", model
    for model, query in nodes(statements["redshift"], exp.With):
        assert not query.find_ancestor(exp.CTE), model
    assert nodes(statements["redshift"], exp.Values, exp.CovarPop) == []


def test_bigquery_cannot_take_a_column_for_its_table(statements):
    """There, a bare name that is both means the table's whole row."""
    clashes = {
        (model, column.name)
        for model, tree in statements["bigquery"]
        for scope in traverse_scope(tree)
        for column in scope.find_all(exp.Column)
        if not column.table and column.name in scope.selected_sources
    }
    assert clashes == set()


def test_bigquery_cannot_take_a_table_for_a_selected_column(statements):
    """There, after `count(*) as units`, `group by units.experiment` looks for a field of that count."""
    clashes = set()
    for model, select in nodes(statements["bigquery"], exp.Select):
        for clause in filter(None, map(select.args.get, ["group", "having", "qualify", "order"])):
            tables = {column.table for column in clause.find_all(exp.Column)}
            clashes |= {(model, name) for name in tables.intersection(select.named_selects)}
    assert clashes == set()


def test_redshift_is_given_the_type_of_text_that_a_subquery_selects(statements):
    """A union settles the type of its own branches' literals. Any other stays `unknown`, and cannot be converted."""
    untyped = {
        (model, column.alias)
        for model, select in nodes(statements["redshift"], exp.Select)
        if not isinstance(select.parent, exp.Union)
        for column in select.expressions
        if isinstance(column.unalias(), exp.Null) or column.unalias().is_string
    }
    assert untyped == set()


def test_redshift_is_sent_no_function_that_only_its_leader_node_has(sent):
    """The parser reads `substr` as `substring`, so this looks at the text."""
    assert {model for model, sql in sent["redshift"] if re.search(r"\bsubstr\(", sql)} == set()
