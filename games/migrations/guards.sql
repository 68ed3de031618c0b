CREATE TRIGGER approved_versions_stand BEFORE UPDATE OR DELETE ON games_paytableversion
    FOR EACH ROW WHEN (OLD.number IS NOT NULL) EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER never_truncated BEFORE TRUNCATE ON games_paytableversion
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER never_renamed BEFORE UPDATE ON games_paytable
    FOR EACH ROW WHEN (OLD IS DISTINCT FROM NEW) EXECUTE FUNCTION pitbook_refuse();
