"""Which new flags a mail holds, and what it says of them."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from casino.wording import count
from reports.models import Flag

MOST_PAYOUTS_IN_A_MAIL = 500  # a server may refuse a long mail, so more than these get another


def next_mail() -> dict[str, list[int]]:
    """The ids of its flags, by kind: payouts over the cap, and then the rarest, which a flood would hide."""
    unsent: dict[str, list[int]] = {}
    for pk, kind in Flag.objects.filter(to_send=True).order_by("id").values_list("id", "kind"):
        unsent.setdefault(kind, []).append(pk)
    del unsent.get(Flag.Kind.OVER_CAP, [])[MOST_PAYOUTS_IN_A_MAIL:]
    return dict(sorted(unsent.items(), key=lambda item: (item[0] != Flag.Kind.OVER_CAP, len(item[1]))))


def text_of(kinds: Mapping[str, Sequence[int]], most_others: int) -> str:
    """Every payout over the cap is listed, and so many of the other flags."""
    others = [pk for kind, ids in kinds.items() if kind != Flag.Kind.OVER_CAP for pk in ids]
    listed = [*kinds.get(Flag.Kind.OVER_CAP, ()), *others[:most_others]]
    flags = Flag.objects.select_related("table").in_bulk(listed)
    paragraphs = [
        "\n".join(f"{Flag.Kind(kind).label}: {len(ids):,}" for kind, ids in kinds.items()),
        *(f"{flags[pk]}: {flags[pk].reason}" for pk in listed),
    ]
    if unlisted := len(others[most_others:]):
        paragraphs.append(f"The admin has {count(unlisted, 'more flag')}.")
    return "\n\n".join(paragraphs)


@transaction.atomic
def mark_sent(ids: Sequence[int]) -> None:
    """They are locked in the order that `raise_flags` takes them."""
    locked = Flag.objects.filter(id__in=ids).order_by("id").select_for_update(no_key=True)
    Flag.objects.filter(id__in=list(locked.values_list("id", flat=True))).update(to_send=False)
