-- The scheduled job's state. These tables stay small, so each row is one JSON document: a frozen
-- dataclass, named beside its table. `position` keeps rows in the order in which they were added.

CREATE TABLE alerts      (key VARCHAR, position BIGINT, document VARCHAR);  -- Alert
CREATE TABLE silences    (key VARCHAR, position BIGINT, document VARCHAR);  -- Silence
CREATE TABLE retirements (key VARCHAR, position BIGINT, document VARCHAR);  -- Retirement
CREATE TABLE mentions    (key VARCHAR, position BIGINT, document VARCHAR);  -- Mention
CREATE TABLE outbox      (key VARCHAR, position BIGINT, document VARCHAR);  -- Envelope
CREATE TABLE threads     (key VARCHAR, position BIGINT, document VARCHAR);  -- Thread
CREATE TABLE job_state   (key VARCHAR, position BIGINT, document VARCHAR);  -- JobState
