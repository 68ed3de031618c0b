-- The journal's triggers. Each checks a whole statement at once, so a bulk load stays fast.
--
-- Plans inside a function are cached, and one made while a table was nearly empty would scan it whole for
-- every row of a large import. So the functions turn sequential scans off.

DO $$
DECLARE name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['entry', 'posting', 'round', 'wager', 'void', 'largepayout', 'limit', 'dropcount'] LOOP
        EXECUTE format(
            'CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I
                FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse()', 'ledger_' || name);
    END LOOP;
    FOREACH name IN ARRAY ARRAY['book', 'slip', 'session'] LOOP
        EXECUTE format(
            'CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON %I
                FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse()', 'ledger_' || name);
    END LOOP;
END $$;

CREATE TRIGGER moved_only_by_entries BEFORE UPDATE ON ledger_book
    FOR EACH ROW WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER counts_stand BEFORE UPDATE ON ledger_session
    FOR EACH ROW WHEN (OLD.counted_at IS NOT NULL) EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER amounts_stand BEFORE UPDATE ON ledger_slip FOR EACH ROW
    WHEN ((OLD.serial, OLD.kind, OLD.table_id, OLD.chips, OLD.amount) <> (NEW.serial, NEW.kind, NEW.table_id, NEW.chips, NEW.amount)
        OR OLD.session_id <> NEW.session_id OR (OLD.session_id IS NOT NULL AND NEW.session_id IS NULL)
        OR NOT (NEW.state = OLD.state OR OLD.state = 'waiting' OR (OLD.state, NEW.state) = ('booked', 'void')))
    EXECUTE FUNCTION pitbook_refuse();

-- New entries must carry on from their book's head without a gap, and then become its head.
CREATE FUNCTION pitbook_extend_books() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE run record;
BEGIN
    FOR run IN
        SELECT book_id, min(number) AS first, max(number) AS last, count(*) AS entries, min(booked_on) AS earliest,
            min(previous) FILTER (WHERE before IS NULL) AS previous, min(digest) FILTER (WHERE is_last) AS head,
            bool_and(sound AND previous = coalesce(before, previous)) AS chained
        FROM (
            SELECT book_id, number, booked_on, previous, digest, lag(digest) OVER book AS before,
                lead(number) OVER book IS NULL AS is_last, sound
            FROM (SELECT book_id, number, booked_on, previous, digest,
                digest = encode(sha256(convert_to(line, 'UTF8')), 'hex') AS sound FROM added) hashed
            WINDOW book AS (PARTITION BY book_id ORDER BY number)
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

CREATE TRIGGER chained AFTER INSERT ON ledger_entry REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_extend_books();

-- An entry's postings come all together, numbered from 1, so the primary key refuses any that come later.
CREATE FUNCTION pitbook_check_postings() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE unbalanced bigint;
BEGIN
    SELECT entry_id INTO unbalanced FROM added GROUP BY entry_id
    HAVING sum(amount) <> 0 OR min(position) <> 1
        OR count(*) IS DISTINCT FROM (SELECT posting_count FROM ledger_entry WHERE id = entry_id)
    LIMIT 1;
    IF FOUND THEN
        RAISE EXCEPTION 'the postings of entry % do not balance', unbalanced USING ERRCODE = 'check_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER balanced AFTER INSERT ON ledger_posting REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_check_postings();

-- Books have no gaps and lose no entry, so an entry exists if its book is at least that long.
CREATE FUNCTION pitbook_check_wagers() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    IF EXISTS (
        SELECT FROM (SELECT DISTINCT round_id FROM added) a
        WHERE (SELECT true FROM ledger_round WHERE entry_id = a.round_id) IS NULL
    ) OR EXISTS (
        SELECT FROM (SELECT max(entry_id) AS last FROM added GROUP BY entry_id / 10000000000) a
        WHERE (SELECT true FROM ledger_entry WHERE id = a.last) IS NULL
    ) THEN
        RAISE EXCEPTION 'a wager needs its entry and its round' USING ERRCODE = 'foreign_key_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER entered AFTER INSERT ON ledger_wager REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_check_wagers();

CREATE FUNCTION pitbook_check_rounds() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    IF EXISTS (
        SELECT FROM (
            SELECT table_id, version_id, max(entry_id) AS last FROM added
            GROUP BY table_id, version_id, entry_id / 10000000000
        ) a
        WHERE (SELECT number FROM games_paytableversion WHERE id = a.version_id) IS NULL
            OR a.table_id IS DISTINCT FROM
                (SELECT table_id FROM ledger_book WHERE id = (SELECT book_id FROM ledger_entry WHERE id = a.last))
    ) THEN
        RAISE EXCEPTION 'a round needs an entry in its table''s book and an approved paytable'
            USING ERRCODE = 'foreign_key_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER entered AFTER INSERT ON ledger_round REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_check_rounds();

ALTER TABLE ledger_traffic SET UNLOGGED;
-- Compressing a seven-seat answer would cost a live round more than settling it does.
ALTER TABLE ledger_receipt SET (toast_tuple_target = 8160);
