-- The triggers for what release 1.1.0 adds, and the claim with which a live round writes.

SET CONSTRAINTS ALL IMMEDIATE;

DO $$
DECLARE name text;
BEGIN
    FOREACH name IN ARRAY ARRAY[
        'refit', 'reversal', 'pitnote', 'handover', 'settlement', 'reading', 'pastcount', 'exchange'
    ] LOOP
        EXECUTE format(
            'CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I
                FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse()', 'ledger_' || name);
    END LOOP;
END $$;

CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON ledger_cage
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER counts_stand BEFORE UPDATE OR DELETE ON ledger_collection
    FOR EACH ROW WHEN (OLD.entry_id IS NOT NULL) EXECUTE FUNCTION pitbook_refuse();

-- A counted session changes only by taking a later count, which `verify` holds it to.
DROP TRIGGER counts_stand ON ledger_session;
CREATE TRIGGER counts_stand BEFORE UPDATE ON ledger_session FOR EACH ROW
    WHEN (OLD.counted_at IS NOT NULL AND (NEW.count_entry_id > OLD.count_entry_id) IS NOT TRUE)
    EXECUTE FUNCTION pitbook_refuse();

CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON ledger_stint
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER only_ended BEFORE UPDATE ON ledger_stint FOR EACH ROW
    WHEN (OLD.ended_at IS NOT NULL OR to_jsonb(OLD) - 'ended_at' <> to_jsonb(NEW) - 'ended_at')
    EXECUTE FUNCTION pitbook_refuse();

CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON ledger_largewin
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER only_grows BEFORE UPDATE ON ledger_largewin FOR EACH ROW
    WHEN (NEW.amount < OLD.amount OR to_jsonb(OLD) - 'amount' <> to_jsonb(NEW) - 'amount')
    EXECUTE FUNCTION pitbook_refuse();

DROP TRIGGER append_only ON ledger_limit;
CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON ledger_limit
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER only_withdrawn BEFORE UPDATE ON ledger_limit
    FOR EACH ROW EXECUTE FUNCTION pitbook_allow_withdrawal('starts_at');

DROP TRIGGER moved_only_by_entries ON ledger_book;
CREATE TRIGGER moved_only_by_entries BEFORE UPDATE OF id, name, kind, table_id, pool_id, length, head ON ledger_book
    FOR EACH ROW WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION pitbook_refuse();

-- An entry's hash, and that of the one before, are worked out from its line. So no column can say otherwise.
CREATE OR REPLACE FUNCTION pitbook_extend_books() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE run record;
BEGIN
    FOR run IN
        WITH hashed AS MATERIALIZED (  -- so that the lines themselves are not sorted
            SELECT book_id, number, booked_on, encode(sha256(convert_to(line, 'UTF8')), 'hex') AS digest,
                substr(line, strpos(line, '"previous":"') + 12, 64) AS previous
            FROM added
        )
        SELECT book_id, min(number) AS first, max(number) AS last, count(*) AS entries, min(booked_on) AS earliest,
            min(previous) FILTER (WHERE before IS NULL) AS previous, min(digest) FILTER (WHERE is_last) AS head,
            bool_and(previous = coalesce(before, previous)) AS chained
        FROM (
            SELECT *, lag(digest) OVER book AS before, lead(number) OVER book IS NULL AS is_last
            FROM hashed WINDOW book AS (PARTITION BY book_id ORDER BY number)
        ) linked
        GROUP BY book_id
    LOOP
        IF run.earliest <= (SELECT max(day) FROM casino_closedday) THEN
            RAISE EXCEPTION 'the gaming day % is closed', run.earliest USING ERRCODE = 'check_violation';
        END IF;
        UPDATE ledger_book SET length = run.last, head = run.head
        WHERE id = run.book_id AND length = run.first - 1 AND head = run.previous;
        IF NOT (FOUND AND run.chained AND run.entries = run.last - run.first + 1) THEN
            RAISE EXCEPTION 'entries % to % break the chain of book %', run.first, run.last, run.book_id
                USING ERRCODE = 'check_violation';
        END IF;
    END LOOP;
    RETURN NULL;
END $$;

-- The locks of `lock_book`, for a table that was read without them. Each statement here sees what the one before
-- it waited for.
CREATE FUNCTION pitbook_claim(book bigint, seen_turn bigint, last_closed date, players text[], at timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('lock_timeout', '2s', true), pg_advisory_xact_lock_shared(2440757250);
    UPDATE ledger_book SET turn = turn + 1 WHERE id = book AND turn = seen_turn
        AND last_closed IS NOT DISTINCT FROM (SELECT max(day) FROM casino_closedday);
    IF FOUND THEN
        IF players = '{}' THEN
            RETURN;
        ELSIF NOT EXISTS (SELECT FROM ledger_bar WHERE key = ANY(players) AND starts_at <= at AND at < ends_at) THEN
            RETURN;
        END IF;
    END IF;
    RAISE EXCEPTION 'book % was overtaken', book USING ERRCODE = 'serialization_failure';
END $$;

SET CONSTRAINTS ALL DEFERRED;
