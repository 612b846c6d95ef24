"""Nightly builds, with all else that a team does in between. After each night production is right."""

import random
from datetime import timedelta

import pytest

from tests.environments.shop import experiment

SELECTIONS = [
    ["--select", "+liftline__problems"],
    ["--select", "+liftline__units"],
    ["--select", "+liftline__unit_metrics"],
    ["--select", "+liftline__allocations"],
    ["--select", "orders+", "--exclude", "liftline__build"],
    ["--select", "2+liftline__daily_lift"],
]


class Team:
    def __init__(self, shop, seed):
        self.shop, self.random = shop, random.Random(seed)
        self.experiments = shop.declared["experiments"]
        self.archives, self.alphas_tried = {}, 0

    def slim_ci(self):
        """A pull request that is never merged."""
        self.shop.write_model("orders", f"user_id, day, amount + user_id % 2 * {self.random.randrange(1, 9)} as amount")
        self.shop.dbt("build", "--select", "state:modified+", "--defer", "--state", "production", target="ci")
        self.shop.write_model("orders")

    def empty_build(self):
        self.shop.dbt("build", "--empty")
        self.shop.dbt("run", "--select", "visits", "orders")  # dbt has emptied the team's own models

    def partial_build(self):
        self.shop.dbt("build", *self.random.choice(SELECTIONS))

    def killed_build(self):
        self.shop.kill_build(after_models=self.random.randrange(3, 44))

    def change_rows(self):
        unit = self.random.randrange(400)
        late_day = self.shop.today - timedelta(self.random.randrange(2, 12))
        self.shop.warehouse.execute(f"""
            insert into raw.orders values ({unit}, date '{late_day}', 500);
            update raw.orders set amount = amount + 1 where user_id % 50 = {unit % 50};
            delete from raw.orders where user_id = {unit + 1}
        """)

    def change_plan(self):
        self.alphas_tried += 1
        self.experiments["running"]["alpha"] = 0.05 + 0.01 * self.alphas_tried


@pytest.mark.parametrize(
    ("engine", "seed"),
    [pytest.param("duckdb", 1, marks=pytest.mark.slow), pytest.param("postgres", 2, marks=pytest.mark.postgres)],
)
def test_production_equals_a_rebuild_and_keeps_its_records(new_shop, engine, seed):
    nights = 6
    twins = {f"test_{night}": experiment(segments=["country"]) for night in range(nights)}
    mailed = {"assignments": {"allocation": "mail"}, "primary": ["revenue"]}
    shop = new_shop(
        engine, targeting=True, running=experiment(), twin=experiment(segments=["country"]), mailed=mailed, **twins
    )
    team = Team(shop, seed)
    shop.dbt()
    shop.keep_state()
    records, last_night = shop.records(), shop.results()

    habits = [team.slim_ci, team.empty_build, team.partial_build, team.killed_build]
    days = [habit for _ in range(nights // 2) for habit in team.random.sample(habits, len(habits))]
    for night in range(nights):
        shop.next_day()
        team.change_rows()
        team.change_plan()
        for habit in days[2 * night : 2 * night + 2]:
            print(f"night {night}: {habit.__name__}")
            habit()

        name = f"test_{night}"
        team.experiments[name] = team.random.choice([{}, team.experiments[name]]) | {"archived": True}
        shop.dbt()
        shop.keep_state()
        shop.assert_equals_a_rebuild()

        # The archive is one whole build: last night's, or today's if today's builds had already touched it.
        results = shop.results()
        assert numbers(results, name) in [numbers(last_night, name), numbers(results, "twin")]
        team.archives[name] = results
        for archived, as_frozen in team.archives.items():
            results.assert_same(as_frozen, archived)

        earlier, records, last_night = records, shop.records(), results
        for table, rows in records.items():
            assert len(rows) > len(earlier[table]) and [row for row in earlier[table] if row not in rows] == []
        assert shop.table("liftline__top_units").groupby("day").size().tolist() == [20] * (7 + night)
        assert shop.table("liftline__allocations")["unit_id"].is_unique
        assert results.check("running", "plan_changed")["count"] == team.alphas_tried


def numbers(results, name):
    records = results.of(name)
    fields = ["control_units", "variant_units", "control_mean", "variant_mean", "difference", "p_value"]
    return [[pytest.approx(row[field]) for field in fields] for row in records["comparisons"] + records["daily"]]
