import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Paytable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60, unique=True)),
                ("game", models.CharField(max_length=30)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="PaytableVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(null=True)),
                ("in_force_from", models.DateTimeField(null=True)),
                ("source", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("approved_at", models.DateTimeField(null=True)),
                (
                    "approved_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("drafters", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "paytable",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="games.paytable"
                    ),
                ),
            ],
            options={
                "ordering": ["paytable__name", "-number"],
                "constraints": [
                    models.UniqueConstraint(fields=("paytable", "number"), name="one_version_to_a_number"),
                    models.UniqueConstraint(fields=("paytable", "in_force_from"), name="one_version_in_force"),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("in_force_from", None), ("number", None)),
                            models.Q(("in_force_from__isnull", False), ("number__isnull", False)),
                            _connector="OR",
                        ),
                        name="approved_means_in_force",
                    ),
                ],
            },
        ),
    ]
