from django.db import migrations, models

import casino.fields


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "0002_guards"),
    ]

    operations = [
        migrations.CreateModel(
            name="CapChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                ("by", models.CharField(max_length=200)),
                ("was", casino.fields.PenceField()),
                ("cap", casino.fields.PenceField()),
            ],
            options={
                "ordering": ["at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("at", models.DateTimeField(db_index=True)),
                ("outcome", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="staff",
            name="shut_outs",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
    ]
