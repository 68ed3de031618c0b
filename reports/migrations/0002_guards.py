from pathlib import Path

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reports", "0001_initial"), ("casino", "0002_guards")]
    operations = [migrations.RunSQL([Path(__file__).with_name("guards.sql").read_text()])]
