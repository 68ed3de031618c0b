"""Django's SMTP backend, made to say who was refused and to suit any server."""

import logging
import smtplib
from collections.abc import Mapping, Sequence
from email.charset import QP, Charset
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends import smtp

logger = logging.getLogger(__name__)


class _Plain(smtplib.SMTP):
    def sendmail(self, *args: Any, **kwargs: Any) -> dict[str, tuple[int, bytes]]:
        """While one recipient is taken, smtplib only returns the others, and Django does not look."""
        try:
            refused = super().sendmail(*args, **kwargs)
        except smtplib.SMTPRecipientsRefused as error:
            _log(error.recipients)
            raise
        _log(refused)
        return refused


class _Encrypted(_Plain, smtplib.SMTP_SSL):
    pass


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _Encrypted if self.use_ssl else _Plain

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        """In seven bits. Django would send a £ in eight, without asking whether the server takes them."""
        utf8 = Charset("utf-8")
        utf8.body_encoding = QP
        for message in email_messages:
            message.encoding = utf8
        return super().send_messages(email_messages)


def _log(refused: Mapping[str, tuple[int, bytes]]) -> None:
    for address, (code, words) in refused.items():
        logger.error("The mail server refused %s: %s %s", address, code, words.decode(errors="replace"))
