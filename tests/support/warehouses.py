"""Warehouses that tests load raw tables into and read results from. Spark is in `tests.support.spark`.

Each has `output` (its dbt profile), `schema`, `load(tables)`, `query(sql)` and `execute(sql)`.
To add one, write such a class and list it in the fixture `new_warehouse`.
"""

import csv
import io
import uuid
from contextlib import closing, contextmanager

import duckdb
import pandas as pd
import psycopg2
import pytest

from tests.support.tables import as_relation, quoted

ENGINES = ["duckdb", pytest.param("postgres", marks=pytest.mark.postgres)]


def connect_duckdb(path=":memory:"):
    return duckdb.connect(path, config={"autoinstall_known_extensions": False})


class DuckDB:
    def __init__(self, directory):
        self.path = directory / "warehouse.duckdb"
        self.schema = "main"
        self.output = {
            "type": "duckdb",
            "path": str(self.path),
            "threads": 2,
            "config_options": {"autoinstall_known_extensions": False},
        }

    def load(self, tables):
        """Replace tables of the schema `raw`. Each is a Table, a DataFrame or a DuckDB query."""
        with connect_duckdb(self.path) as connection:
            connection.execute("create schema if not exists raw")
            for name, table in tables.items():
                relation = as_relation(connection, table)
                connection.execute(f"drop table if exists raw.{name}")
                relation.create(f"raw.{name}")

    def query(self, sql):
        with connect_duckdb(self.path) as connection:
            return connection.execute(sql).df()

    def execute(self, sql):
        self.query(sql)


class Postgres:
    """A new database on a server from `tests.support.postgres`."""

    def __init__(self, server):
        self._address = server
        database = f"test_{uuid.uuid4().hex}"
        self.execute(f"create database {database}")
        self._address = server | {"dbname": database}
        self.schema = "analytics"
        self.output = {"type": "postgres", **self._address, "schema": self.schema, "threads": 2}

    def load(self, tables):
        with connect_duckdb() as scratch, self._cursor() as cursor:
            cursor.execute("create schema if not exists raw")
            for name, table in tables.items():
                relation = as_relation(scratch, table)
                kinds = [str(kind).replace("DOUBLE", "float8").replace("TINYINT", "int2") for kind in relation.types]
                columns = ", ".join(f"{quoted(c)} {kind}" for c, kind in zip(relation.columns, kinds, strict=True))
                cursor.execute(f"drop table if exists raw.{name} cascade; create table raw.{name} ({columns})")
                text = io.StringIO()
                csv.writer(text).writerows(relation.select("coalesce(cast(columns(*) as varchar), '\\N')").fetchall())
                text.seek(0)
                cursor.copy_expert(f"copy raw.{name} from stdin with (format csv, null '\\N')", text)
                cursor.execute(f"analyze raw.{name}")

    def query(self, sql):
        with self._cursor() as cursor:
            cursor.execute(sql)
            names = [column.name for column in cursor.description]
            return pd.DataFrame.from_records(cursor.fetchall(), columns=names, coerce_float=True)

    def execute(self, sql):
        with self._cursor() as cursor:
            cursor.execute(sql)

    def role_that_only_reads(self, schemas):
        """The login of a new role that can create schemas of its own, and can read these and their future tables."""
        login = {"user": f"reader_{uuid.uuid4().hex}", "password": uuid.uuid4().hex}
        role = login["user"]
        self.execute(f"create role {role} login password '{login['password']}'")
        self.execute(f"grant create on database {self._address['dbname']} to {role}")
        for schema in schemas:
            self.execute(f"""
                create schema if not exists {schema};
                grant usage on schema {schema} to {role};
                grant select on all tables in schema {schema} to {role};
                alter default privileges in schema {schema} grant select on tables to {role}
            """)
        return login

    @contextmanager
    def holding_lock(self, table):
        """Every query of the table waits until this ends."""
        with self._cursor() as cursor:
            cursor.execute(f"begin; lock table {table}")
            yield

    @contextmanager
    def _cursor(self):
        with closing(psycopg2.connect(**self._address)) as connection:
            connection.autocommit = True
            yield connection.cursor()
