from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_guards"),
    ]

    operations = [
        migrations.AddField(
            model_name="paytableversion",
            name="withdrawn_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="paytableversion",
            name="withdrawn_because",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="paytableversion",
            name="withdrawn_by",
            field=models.CharField(blank=True, max_length=200),
        ),
    ]
