from pathlib import Path

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("ledger", "0005_fill_from_the_books")]
    operations = [migrations.RunSQL([Path(__file__).with_name("more_guards.sql").read_text()])]
