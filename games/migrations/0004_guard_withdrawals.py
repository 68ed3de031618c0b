from django.db import migrations

GUARDS = """
DROP TRIGGER approved_versions_stand ON games_paytableversion;
CREATE TRIGGER approved_versions_stand BEFORE UPDATE OR DELETE ON games_paytableversion
    FOR EACH ROW WHEN (OLD.number IS NOT NULL) EXECUTE FUNCTION pitbook_allow_withdrawal('in_force_from');
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0003_the_whole_floor"), ("casino", "0004_fill_and_guard")]
    operations = [migrations.RunSQL([GUARDS])]
