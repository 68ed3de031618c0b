from typing import Any

from django.dispatch import receiver

from casino.refusals import Conflict
from casino.set_up import changing_currency
from ledger.models import Entry


@receiver(changing_currency)
def keep_the_books_currency(currency: str, **_: Any) -> None:
    if Entry.objects.exists():
        raise Conflict("books_begun", f"The books are kept in {currency}, so the currency stays.", field="currency")
