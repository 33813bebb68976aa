-- How the text of a cell becomes a value. Each macro tries the usual spelling first, and DuckDB
-- evaluates the later branches only for the rows that need them.

CREATE OR REPLACE TEMP MACRO cell_text(cell) AS
    CASE WHEN cell >= '!' AND strlen(cell) = length(cell) AND cell[-1] >= '!' THEN cell
         ELSE nullif(nfc_normalize(regexp_replace(
             cell, '^[\s\pZ\x00\x{feff}\x{200b}]+|[\s\pZ\x00\x{feff}\x{200b}]+$', '', 'g')), '')
    END;

CREATE OR REPLACE TEMP MACRO whole_number(text) AS
    CASE WHEN suffix(text, '0') THEN regexp_replace(text, '^(-?\d+)[.,]0+$', '\1') ELSE text END;

-- pandas writes the label 1 as 1.0 in any column that has a blank.
CREATE OR REPLACE TEMP MACRO cell_label(text) AS
    CASE WHEN strlen(text) = 4 AND lower(text) = 'null' THEN NULL ELSE whole_number(text) END;

CREATE OR REPLACE TEMP MACRO cell_flag(text) AS
    coalesce(lower(text) NOT IN ('0', '0.0', 'false', 'f', 'no', 'n', 'null', 'none', 'nan'), false);

-- Lengths of time ---------------------------------------------------------------------------------

-- Of 1,234.5 and 1.234,5 the last mark is the decimal one. A lone 3,858 groups only milliseconds.
CREATE OR REPLACE TEMP MACRO typed_number(digits, unit) AS try_cast(
    CASE WHEN digits LIKE '%,%.%' OR (unit < 1 AND regexp_full_match(digits, '\d{1,3}(,\d{3})+'))
         THEN replace(digits, ',', '')
         WHEN digits LIKE '%,%' THEN replace(replace(digits, '.', ''), ',', '.')
         ELSE digits
    END AS DOUBLE);

CREATE OR REPLACE TEMP MACRO typed_seconds(cell, unit) AS list_transform(
    [regexp_extract(
        regexp_replace(translate(lower(cell), '０１２３４５６７８９．', '0123456789.'), '[\s\pZ'']', '', 'g'),
        '^([\d.,]+)([a-z]*)$', ['digits', 'word'])],
    lambda typed: CASE
        WHEN cell LIKE '%:%:%' THEN epoch(try_cast(cell AS INTERVAL))
        WHEN cell LIKE '%:%' THEN epoch(try_cast('0:' || trim(cell) AS INTERVAL))
        ELSE typed_number(typed.digits, unit) * CASE
            WHEN typed.word = '' THEN unit
            WHEN typed.word IN ('ms', 'msec', 'milliseconds') THEN 0.001
            WHEN typed.word IN ('s', 'sec', 'secs', 'seconds') THEN 1
            WHEN typed.word IN ('min', 'mins', 'minutes') THEN 60
        END
    END)[1];

CREATE OR REPLACE TEMP MACRO cell_seconds(cell, unit) AS
    coalesce(try_cast(cell AS DOUBLE) * unit, typed_seconds(cell, unit));

-- Times, all returned in UTC ----------------------------------------------------------------------

CREATE OR REPLACE TEMP MACRO from_zone(local, zone) AS
    CASE WHEN zone = 'UTC' THEN local ELSE make_timestamp(epoch_us(timezone(zone, local))) END;

-- Days since 1900, as spreadsheets count, or else seconds, ms, us or ns since 1970.
CREATE OR REPLACE TEMP MACRO numbered_time(number, zone) AS CASE
    WHEN number BETWEEN 25569 AND 73051
    THEN from_zone(make_timestamp(round((number - 25569) * 86400)::BIGINT * 1000000), zone)
    WHEN number BETWEEN 19700101 AND 21000101
    THEN from_zone(try_strptime(number::BIGINT::VARCHAR, '%Y%m%d'), zone)
    WHEN number BETWEEN 1e8 AND 1e19
    THEN make_timestamp((number * 1000 ** (2 - floor((log10(number) - 8) / 3)))::BIGINT)
END;

CREATE OR REPLACE TEMP MACRO hours_east(name) AS MAP {
    'Z': 0, 'UTC': 0, 'GMT': 0, 'WET': 0, 'WEST': 1, 'BST': 1, 'CET': 1, 'CEST': 2, 'MEZ': 1,
    'MESZ': 2, 'EET': 2, 'EEST': 3, 'MSK': 3, 'HKT': 8, 'SGT': 8, 'JST': 9, 'KST': 9, 'AEST': 10,
    'AEDT': 11, 'NZST': 12, 'NZDT': 13, 'EST': -5, 'EDT': -4, 'CST': -6, 'CDT': -5, 'MST': -7,
    'MDT': -6, 'PST': -8, 'PDT': -7, 'AKST': -9, 'AKDT': -8, 'HST': -10
}[upper(name)];

CREATE OR REPLACE TEMP MACRO has_short_year(words) AS words[-3:] LIKE '% %';

-- A date whose marks have become spaces. A format that fails costs ten times as much as one that
-- fits, so the likely one is picked first.
CREATE OR REPLACE TEMP MACRO spaced_date(words, date_order) AS coalesce(
    CASE WHEN words >= 'A' THEN try_strptime(words, ['%b %d %Y', '%B %d %Y'])
         WHEN date_order = 'day-first'
         THEN if(has_short_year(words),
                 try_strptime(words, '%d %m %y'), try_strptime(words, '%d %m %Y'))
         WHEN date_order = 'month-first'
         THEN if(has_short_year(words),
                 try_strptime(words, '%m %d %y'), try_strptime(words, '%m %d %Y'))
    END,
    try_strptime(words, ['%d %b %y', '%d %b %Y', '%d %B %Y', '%Y %m %d']));

CREATE OR REPLACE TEMP MACRO since_midnight(clock, half) AS to_seconds(
    CASE WHEN half = '' THEN epoch(try_cast(clock AS TIME))
         ELSE epoch(try_cast(clock AS TIME)) % 43200 + if(lower(half) = 'pm', 43200, 0)
    END);

-- "14.04.2026 20:01:15" or "4/14/26 8:01 PM", taken apart much faster than by `written_time`.
CREATE OR REPLACE TEMP MACRO spreadsheet_time(cell, zone, date_order) AS CASE
    WHEN regexp_full_match(cell, '\d\d?[-/.]\d\d?[-/.]\d+ \d\d?:\d\d(:\d\d)?( [AP]M)?')
    THEN from_zone(
        spaced_date(
            replace(replace(replace(split_part(cell, ' ', 1), '.', ' '), '/', ' '), '-', ' '),
            date_order) + since_midnight(split_part(cell, ' ', 2), split_part(cell, ' ', 3)),
        zone)
END;

-- A date, a clock time and a zone, as in "Wed Apr 14 20:01:15 PDT 2010" or "14.04.2010 8:01 pm".
CREATE OR REPLACE TEMP MACRO written_time(text, zone, date_order) AS list_transform(
    [regexp_extract(
        text,
        '(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+)?(.*?)'
        || '(?:(?:[\s\pZ,]+(?:at )?|T)(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?)[\s\pZ]*([ap]m)?'
        || '\s*([a-z]{1,4}|[a-z]+/[\w/]+)?\s*(?:([+-])(\d\d?):?(\d\d)?)?( \d{4})?(?: \(.*\))?)?$',
        ['date', 'clock', 'half', 'zone', 'sign', 'east', 'east_minutes', 'year'])],
    lambda part: list_transform(
        [spaced_date(trim(regexp_replace(part.date || part.year, '\W+', ' ', 'g')), date_order)
         + since_midnight(if(part.clock = '', '0:00', replace(part.clock, ',', '.')), part.half)],
        lambda local: CASE
            WHEN part.sign != '' THEN local - to_minutes(if(part.sign = '-', -1, 1) * (
                60 * try_cast(part.east AS INTEGER)
                + coalesce(try_cast(part.east_minutes AS INTEGER), 0)))
            WHEN part.zone LIKE '%/%' THEN try(from_zone(local, part.zone))
            WHEN part.zone != '' THEN local - to_hours(hours_east(part.zone))
            ELSE from_zone(local, zone)
        END)[1])[1];

CREATE OR REPLACE TEMP MACRO cell_time(cell, zone, date_order) AS coalesce(
    CASE WHEN strlen(cell) = 19 AND cell[17] = ':' THEN from_zone(try_cast(cell AS TIMESTAMP), zone)
         WHEN regexp_full_match(cell, '\d{4}-\d\d-\d\d[T ][\d:.]+(Z| UTC|[+-][\d:]+)')
         THEN make_timestamp(epoch_us(try_cast(cell AS TIMESTAMPTZ)))
         WHEN regexp_full_match(cell, '\d{4}-\d\d-\d\d[T ][\d:.]+')
         THEN from_zone(try_cast(cell AS TIMESTAMP), zone)
         WHEN cell LIKE '________T______Z' THEN try_strptime(cell, '%Y%m%dT%H%M%SZ')
         WHEN regexp_full_match(cell, '(19|20)\d{6}[T_ -]?\d{6}')
         THEN from_zone(try_strptime(cell[:8] || cell[-6:], '%Y%m%d%H%M%S'), zone)
         ELSE numbered_time(try_cast(replace(cell, ',', '.') AS DOUBLE), zone)
    END,
    written_time(cell_text(cell), zone, date_order));
