from django.db import models


class Checkpoint(models.Model):
    made_at = models.DateTimeField()
    occasion = models.CharField(max_length=100)
    public_key = models.CharField(max_length=64)
    document = models.TextField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Checkpoint {self.pk}"
