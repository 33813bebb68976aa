from pathlib import Path

RULES = "sources: [log.csv]\ndatabase: kept.duckdb\n"
LOG = "rater,item,label\nann,a,present\nann,b,absent\n"


def test_after_a_broken_edit_it_reloads_the_campaign_of_the_last_good_rules(cli):
    Path("rules.yaml").write_text(RULES)
    Path("log.csv").write_text(LOG + "bo,a,absent\n")
    cli("run", "--once")
    Path("log.csv").write_text(LOG)
    Path("rules.yaml").write_text("sources: [")

    outcome = cli("reload")
    assert outcome.code == 0
    assert "Using the last good rules." in outcome.err
    cli("run", "--once")
    assert cli("status", "--json").json["ratings"] == 2


def test_with_no_good_rules_to_fall_back_on_it_names_the_mistake(cli):
    Path("rules.yaml").write_text(RULES + "windwo: 5\n")
    outcome = cli("reload")
    assert outcome.code == 2
    assert "windwo" in outcome.err
