-- PostgreSQL has the last word. These functions serve the triggers of every app.

CREATE FUNCTION pitbook_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% on % is refused: the record stands', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON casino_trailentry
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON casino_signature
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON casino_closedday
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();

CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON casino_approval
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER terms_and_decisions_stand BEFORE UPDATE ON casino_approval FOR EACH ROW
    WHEN (OLD.state <> 'waiting' OR NOT (NEW.barred @> OLD.barred AND NEW.awaits <@ OLD.awaits)
        OR (OLD.kind, OLD.terms, OLD.asked_by_id) IS DISTINCT FROM (NEW.kind, NEW.terms, NEW.asked_by_id))
    EXECUTE FUNCTION pitbook_refuse();
