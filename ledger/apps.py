from django.apps import AppConfig


class LedgerConfig(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        # Each registers its proposals, or a receiver.
        from ledger.cage import first_count, taking_back, window  # noqa: F401
        from ledger.chips import corrections, sessions, slips  # noqa: F401
        from ledger.history import undoing  # noqa: F401
        from ledger.jackpots import changes  # noqa: F401
        from ledger.journal import currency  # noqa: F401
        from ledger.machines import collecting, readings  # noqa: F401
        from ledger.machines.corrections import ReadingCorrection  # noqa: F401
        from ledger.players import exclusions  # noqa: F401
        from ledger.rounds import leave, payouts, voids  # noqa: F401
        from ledger.tables import access, schedule  # noqa: F401
