# The settings of one campaign. Every key is optional, and what you see here is its default.
# Paths start from this file's folder. Shares are written 20% or 0.2, and spans of time 30s, 5m,
# 4h or 2d. Secrets never go here: they are read from the environment variables named below.

name: Annotation campaign
timezone: UTC             # for weeks, working hours and log times without a zone: Europe/Berlin
database: campaign.duckdb
output: reports           # the folder for the status page, alert page and weekly reports
templates:                # a folder whose files replace the built-in templates of the same name

# ---- Where the ratings come from -------------------------------------------------------------

sources: []
# sources:
#   - logs/                               # a file, folder or glob
#   - label_studio: https://ls.example.org  # token in MONITOR_LABEL_STUDIO_TOKEN
#     projects: [12]
#     token_variable: OTHER_TOKEN         # for a second server: the variable with its token
#     timeout: 30s                        # for each reply
#   - sql: SELECT * FROM ratings          # SQLAlchemy URL in MONITOR_SQL_URL
#     id: id                              # the column that identifies a row
#     changed: updated_at                 # the column that grows when a row is added or edited
#     url_variable: OTHER_URL             # for a second database: the variable with its URL
#     timeout: 5m                         # for the query, on PostgreSQL

# ---- What the columns mean. Left empty, each is inferred. ------------------------------------

rater:                    # a column, or @file or @folder to take the name from the path
item:                     # the column or columns that identify what was rated: [clip, emotion]
label:
time:                     # @none stops this or any optional column from being inferred
task_type:
duration:                 # how long the rater took
clip_length:
gold:                     # the column with the right answer, where one is known
gold_rater:               # or the pseudo-rater whose answers are the right ones
question:                 # monitor only this one of an export's questions
question_column:          # in a log with several questions, the column that names each row's
wide:                     # for a sheet with a column per rater, a glob for those columns: rater_*
date_order:               # day-first or month-first, for dates such as 03/04/2026
duration_unit:            # s or ms, where the column's name does not say

# ---- What the labels mean --------------------------------------------------------------------

present: []               # the labels that count as present
absent: []                # the others; once listed, a label in neither list is set aside
scale: []                 # ordinal labels, lowest first; a label not on it is set aside

# ---- Task types, anchors and raters ----------------------------------------------------------

groups: {}                # named groups of task types: {unlikely: [ultimate, penultimate]}
anchors:                  # a table of the items that everyone rates, with the item's columns
anchor_column:            # or a column that is true on those items
anchor_pattern:           # or a glob for their names: anchor_*
raters_file:              # a table with a row per rater, and columns such as set-up or vendor
media_url:                # links items in reports: https://example.org/clips/{file_name}
window: 100               # a rolling rate covers this many of the rater's own latest ratings

# ---- Rules -----------------------------------------------------------------------------------

# The chance that a healthy campaign ever sees an alert from the sequential tests below, over
# all of them, all raters and all runs together.
false_alarm_budget: 5%

# Your rules are added to these. Use a rule's name to change it, and `name: off` to drop it.
# Every rule takes a severity (info, warning or critical), and all but stale-feed can be
# narrowed with `raters: [...]`, `task_types: [...]` (types or groups) and `questions: [...]`.
rules:
  rater-gap:              # a rater against the panel, on like items
    kind: gap
    tolerance: 8%         # raters always differ a little; test for a gap beyond this
    severity: critical
  rater-drift:            # a rater against their own past, net of what the panel did
    kind: drift
    tolerance: 8%
    severity: warning
  team-shift:             # everyone moved on repeated anchors or on gold
    kind: team_shift
    tolerance: 5%
    severity: warning
  guessing:               # answers unrelated to the others'
    kind: noise
    severity: critical
  rushing:                # too fast to have judged
    kind: rushing
    fraction: 10%         # of the clip's length, or else of the usual time
    severity: critical
  streak:                 # runs of one label beyond chance
    kind: streak
    severity: warning
  copying:                # two raters more alike than the task allows
    kind: copying
    severity: warning
  anchor-agreement:       # a pair's kappa on declared anchors
    kind: agreement
    floor: 0.4
    severity: warning
  gold-accuracy:          # a rater's share of right answers on gold items
    kind: gold
    floor: 70%
    severity: warning
  stale-feed:             # no new ratings for this much working time
    kind: stale
    after: 24h
    severity: warning

  # Plain thresholds fire as soon as a figure crosses them, and are outside the budget: looked at
  # often enough, most healthy campaigns cross a 20-point gap by chance.
  #
  # twenty-points:        # two raters' present rates are further apart than this
  #   kind: plain_gap
  #   above: 20%
  #   task_types: [unlikely]  # pooled; left out, each group or task type is compared by itself
  #   window: 300         # each rater's latest ratings in scope
  #   min_n: 30           # say nothing on fewer
  # rate-bounds:          # a rater's present rate leaves these bounds
  #   kind: plain_rate
  #   below: 5%
  #   above: 60%
  # low-kappa:            # a pair's kappa on anchors, or on shared items where none are declared
  #   kind: plain_agreement
  #   below: 0.4

# What a rule gets for a key that it leaves out.
rule_defaults:
  severity: warning
  window: 300
  min_n: 30

# ---- Running and being told ------------------------------------------------------------------

schedule: 5m              # a span, or a cron line: "*/10 8-18 * * mon-fri"
weekly_report: mon 09:00  # when last week's report is written and sent, or off
working_hours:            # when ratings are expected: mon-fri 09:00-17:00. Empty is always.
repeat_after: 24h         # an alert is sent again at this interval until acknowledged
pages_url:                # where you host the output folder, so that messages can link to it

# Each channel gets the alerts of at least its severity, and of its kinds (empty is all).
# Set MONITOR_HEARTBEAT_URL to have an address pinged after each good run.
slack:                    # on with MONITOR_SLACK_WEBHOOK_URL, or MONITOR_SLACK_BOT_TOKEN
  channel:                # the channel that a bot token posts to
  severity: info
  kinds: []
  weekly: true            # whether it also gets the weekly report
email:                    # on with `to`; the password is in MONITOR_SMTP_PASSWORD
  to: []
  sender:
  host:
  port: 587
  security: starttls      # starttls, tls or none
  user:
  severity: info
  kinds: []
  weekly: true
webhook:                  # JSON; on with MONITOR_WEBHOOK_URL
  severity: info
  kinds: []
  weekly: true

# ---- `monitor calibrate` and `monitor audit` -------------------------------------------------

calibration:
  max_gap: 15%            # the furthest that a passing rater's rate may be from the panel's
  min_accuracy: 70%       # the least that they get right, on gold or else by the panel's answer
  min_kappa: 0.2          # their least kappa with those answers; 0 turns this check off

audit:
  category:               # the column to break agreement down by, such as the emotion
  intended:               # the column with the label that each item was sampled to have
  intended_present: []    # or the task types and groups whose items were sampled to be present
  by: []                  # more columns to test for a sampling leak and to break figures down by
  min_alpha: 0.2          # a category under this is masked
  derived: {}             # new columns: {licence: {column: file_name, pattern: "^([A-Z]+)_"}}
