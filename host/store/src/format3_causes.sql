-- A failure's `Cause` and its list of `Note`s, as JSON. Earlier formats have only the sentence in
-- `detail`. Failed builds get their causes here, since the command that repeats one depends on it.
ALTER TABLE games ADD COLUMN cause TEXT;
ALTER TABLE games ADD COLUMN notes TEXT;
UPDATE games SET notes = '[]', cause = CASE
    WHEN detail = 'it does not compile:' THEN json_quote('not-compiled')
    WHEN detail GLOB 'it cannot be built: *'
        THEN json_object('not-built', json_object('reason', substr(detail, 21)))
    WHEN detail GLOB 'its build took over *'
        THEN json_object('build-over-time', json_object('limit', substr(detail, 21)))
END WHERE verdict = 'load-error';
