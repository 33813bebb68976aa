import pytest


def test_an_edit_applies_to_the_next_run_without_new_ratings(campaign):
    campaign.go_wrong("ann")
    campaign.run()
    campaign.configure({"too-high": "off"})
    campaign.run()
    assert [alert.closure for alert in campaign.alerts] == ["rule removed"]


@pytest.mark.parametrize("edit", ["windwo: 5\n", "rules: [\n", "rater: no_such_column\n"])
def test_a_broken_edit_keeps_the_last_good_rules_and_says_so(campaign, webhook, edit):
    campaign.run()
    with campaign.rules_file.open("a") as file:
        file.write(edit)
    campaign.go_wrong("ann")
    outcome = campaign.run()
    assert "40 in all" in outcome.summary
    assert outcome.problems[0].endswith("Kept the last good rules.")
    assert {alert.finding.rule for alert in campaign.alerts} == {"too-high", "rules-file"}
    campaign.configure()
    campaign.run()
    assert webhook.titles[-1] == "Resolved: Broken rules file"


def test_a_file_that_was_never_good_is_an_error(campaign, cli):
    campaign.configure(windwo=5)
    outcome = cli("run", "--once")
    assert outcome.code == 2
    assert "window" in outcome.err


@pytest.mark.parametrize("change", [{"present": ["absent"]}, {"rater": "item", "item": "rater"}])
def test_a_changed_meaning_recomputes_everything(campaign, cli, change):
    campaign.go_wrong("ann")
    campaign.run()
    campaign.configure(**change)
    campaign.rate("cy")
    campaign.run()
    stored, afresh = cli("status", "--json").json, cli("check", "--json").json
    assert (stored["ratings"], stored["rates"]) == (60, afresh["rates"])
    assert [alert.closure for alert in campaign.alerts] == ["withdrawn"]


def test_a_label_that_is_new_and_would_count_as_absent_is_pointed_out(campaign, webhook):
    campaign.configure(present=["joy"])
    campaign.rate("bo", ["joy", "calm"] * 5)
    campaign.run()
    campaign.rate("bo", ["glee"])
    campaign.run()
    campaign.run()
    assert webhook.titles == ["New in the log: 'glee'"]


def test_commands_on_the_stored_campaign_outlast_a_broken_edit_and_check_reports_it(campaign, cli):
    campaign.run()
    campaign.configure(windwo=5)
    campaign.run()
    for command in ("status", "ack rules-file", "note Coached", "report", "backup copy.duckdb"):
        outcome = cli(*command.split())
        assert (command, outcome.code) == (command, 0)
        assert "Using the last good rules." in outcome.err
    assert cli("check").code == 2
