import json
import math
import subprocess
import sys
from argparse import ArgumentParser

import pytest
from pytest import approx
from statsmodels.stats.power import NormalIndPower, TTestIndPower

from liftline import power_command
from liftline.errors import InputError


@pytest.fixture
def ask(capsys):
    def run(words):
        parser = ArgumentParser()
        power_command.add_arguments(parser)
        power_command.run(parser.parse_args(words.split()))
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in words else printed

    return run


def test_it_solves_for_whichever_is_left_out(ask):
    metric = "--json --mean 41.52612 --std 68.46123"
    d = 0.05 * 41.52612 / (68.46123 * math.sqrt((1 + 1.05**2) / 2))
    units = math.ceil(TTestIndPower().solve_power(d, None, 0.05, 0.8))
    assert ask(f"{metric} --mde 5%")["units_per_variant"] == [units, units]
    assert ask(f"{metric} --units-per-variant {units}")["lift"] == approx(0.05, abs=1e-5)
    assert ask(f"{metric} --mde 0.05 --units 10000")["power"] == approx(TTestIndPower().power(d, 5000, 0.05))


def test_the_textbook_size_is_that_of_an_added_effect(ask):
    metric = "--json --mean 41.52612 --std 68.46123"
    assert ask(f"{metric} --mde 5%")["textbook_total_units"] == 2 * 17068
    assert ask(f"{metric} --mde 2.076306 --absolute")["units_per_variant"] == [17068, 17068]


def test_standardised_effects_need_no_metric(ask):
    assert ask("--json --cohens-d 0.5")["units_per_variant"] == [64, 64]
    reference = NormalIndPower().solve_power(0.2, None, 0.0125, 0.9, 1, "larger")
    answer = ask("--json --cohens-h 0.2 --variants 3 --metrics 2 --power 0.9 --alternative greater")
    assert answer["units_per_variant"] == [math.ceil(reference)] * 3
    assert ask("--json --units 128")["effect_size"] == approx(TTestIndPower().solve_power(None, 64, 0.05, 0.8), 1e-4)


def test_it_shows_what_a_small_control_costs_and_the_days(ask):
    assert ask("--mean 10 --std 20 --mde 5% --split 10/90 --daily-units 5000 --window-days 7").splitlines() == [
        "Units   14,894 + 134,046, 148,940 in all; an even split needs 52,810, so this one costs +182.0%",
        "Effect  +5.00% lift, +0.500, Cohen's d 0.0250",
        "Power   80.0%",
        "Spread  +5.0% in the variant; the textbook formula, with equal spreads, gives 139,552 in all",
        "Days    30 to enrol, 36 to the verdict",
        "Test    fixed, two-sided, alpha 0.05 for each comparison",
    ]


def test_a_margin_lies_on_the_bad_side(ask):
    assert ask("--json --rate 10% --margin 2%")["lift"] == approx(-0.02)
    assert ask("--json --rate 10% --margin 0.01 --absolute --better lower")["difference"] == approx(0.01)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--mean 1 --std 1", "give the effect"),
        ("--mde 0.05", "describe the metric"),
        ("--mean 1 --std 1 --mde 0.1 --units 100 --power 0.8", "leave out the one to solve for"),
        ("--rate 0.1 --std 1 --mde 0.1", "in place of"),
        ("--rate 10 --mde 0.1", "conversion rate"),
        ("--rate 0.1 --mde 0", "other than 0"),
        ("--rate 0.1 --mde 0.1 --power 80", "power must be"),
        ("--rate 0.1 --mde 0.1 --variants 1", "at least one more"),
        ("--rate 0.1 --mde 0.1 --daily-units 0", "new units a day"),
        ("--rate 0.1 --mde -0.1 --alternative greater", "cannot find a fall"),
        ("--rate 0.99 --units 20", "too few"),
        ("--mean 1 --std 1 --denominator 0 1 0 --mde 0.1", "denominator is 0"),
    ],
)
def test_a_bad_question_names_its_fault(ask, words, message):
    with pytest.raises(InputError, match=message):
        ask(words)


def test_importing_it_loads_nothing_heavy():
    code = "import sys, liftline.power_command; print(*{'numpy', 'pandas', 'scipy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
