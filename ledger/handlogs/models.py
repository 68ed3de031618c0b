from django.db import models


class Upload(models.Model):
    """A hand log between its preview and its import, kept where any web process can reach it."""

    name = models.CharField(max_length=255)
    content = models.BinaryField()
    by = models.ForeignKey("casino.Staff", models.CASCADE, related_name="+")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
