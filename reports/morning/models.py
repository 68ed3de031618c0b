from django.db import models


class MorningMail(models.Model):
    """A day's report has been sent."""

    day = models.DateField(primary_key=True)
    is_final = models.BooleanField()
    sent_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Morning report on {self.day}"
