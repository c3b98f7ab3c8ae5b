import pytest

from readerloop import metrics


@pytest.fixture
def cli(cli_in_process):
    return cli_in_process


def test_without_a_name_it_lists_every_metric(cli):
    done = cli("explain")
    assert done.returncode == 0
    assert {*metrics.__all__, "semantic_score"} <= set(done.stdout.split())


def test_a_name_is_explained_however_it_is_written(cli):
    done = cli("explain", "Regret-to-Oracle")
    assert done.returncode == 0
    assert all(fact in done.stdout for fact in ("mean(oracle) - mean(method)", "any number", "lower"))


def test_an_unknown_name_gets_the_nearest(cli):
    done = cli("explain", "canon_respct")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean 'canon_respect'?" in done.stderr


def test_the_labels_of_the_plan_check_are_explained(cli):
    assert cli("explain", "M3").stdout.startswith("canon_respect:")
    assert cli("explain", "m5").stdout.startswith("constraint_satisfaction:")
