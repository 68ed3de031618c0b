"""Flag mail, against a real SMTP server on loopback."""

import asyncio
import email.policy
import smtplib
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.db import connection
from django.utils.timezone import now

from casino.models import Casino
from reports.flags.casework import send_new_flags, take_flag
from reports.models import Flag
from tests.support.floor import race
from tests.support.servers import certificate_in, closed_port, free_port, settings_with

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")

WATCH, GONE = "surveillance@example.com", "gone@example.com"
REASON = "Hráč č. 1 won £25,000.00."


class Mailbox:
    def __init__(self):
        self.mails, self.sign_ins, self.reached, self.hangs = [], [], Event(), False

    def sign_in(self, server, session, envelope, mechanism, given):
        self.sign_ins.append((given.login, given.password))
        return AuthResult(success=True)

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self.reached.set()
        while self.hangs:
            await asyncio.sleep(0.01)
        if address == GONE:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        mail = email.message_from_bytes(envelope.original_content, policy=email.policy.default)
        mail.to, mail.text = envelope.rcpt_tos, mail.get_content().replace("\r\n", "\n").strip()
        mail.was_encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.mails.append(mail)
        return "250 OK"


@pytest.fixture
def mail_url(settings):
    """Set EMAIL_URL, as Pitbook's settings read it."""

    def mail_url(url):
        read = settings_with(EMAIL_URL=url)
        for name in read:
            if name.startswith("EMAIL_"):
                setattr(settings, name, read[name])
        return read

    return mail_url


@pytest.fixture
def smtp(db, mail_url, monkeypatch, tmp_path):
    Casino.objects.update(name="Casino Montréal", flag_emails=[WATCH])

    def smtp(url="smtp://", tls=None, trusted=True, **options):
        mailbox, port = Mailbox(), free_port()
        if tls:
            options[tls] = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            options[tls].load_cert_chain(certificate := certificate_in(tmp_path))
            if trusted:
                monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        server = Controller(
            mailbox, "127.0.0.1", port, authenticator=mailbox.sign_in, auth_require_tls=False, **options
        )
        server.start()
        servers.callback(server.stop)
        mail_url(f"{url}127.0.0.1:{port}")
        return mailbox

    with ExitStack() as servers:
        yield smtp


def raise_some(number=1, kind="over_cap", reason=REASON):
    days = {"first_day": now().date(), "last_day": now().date(), "raised_at": now()}
    return Flag.objects.bulk_create(Flag(kind=kind, cause=n, reason=reason.format(n), **days) for n in range(number))


def unsent():
    return Flag.objects.filter(to_send=True).count()


@pytest.mark.parametrize(
    ("scheme", "tls"),
    [("smtp", None), ("smtp+tls", "tls_context"), ("smtp+ssl", "ssl_context"), ("smtps", "ssl_context")],
)
def test_each_scheme_signs_in_and_delivers_accented_text_once(smtp, settings, scheme, tls):
    mailbox = smtp(f"{scheme}://pit%40example.com:p%2Fss@", tls)
    settings.EMAIL_TIMEOUT = 3
    raise_some()
    send_new_flags(), send_new_flags()
    (mail,) = mailbox.mails
    assert (mail["Subject"], mail.to, mail.was_encrypted) == ("Casino Montréal: 1 new flag", [WATCH], bool(tls))
    assert (REASON in mail.text, mailbox.sign_ins) == (True, [(b"pit@example.com", b"p/ss")])


@pytest.mark.parametrize(("port", "read_as"), [("", (465, False, True)), (":587", (587, True, False))])
def test_smtps_is_tls_from_the_start_except_on_a_port_for_starttls(mail_url, port, read_as):
    read = mail_url(f"smtps://127.0.0.1{port}")
    assert (read["EMAIL_PORT"], read["EMAIL_USE_TLS"], read.get("EMAIL_USE_SSL", False)) == read_as


def test_a_server_that_takes_only_ascii_still_gets_the_pound_sign(smtp):
    mailbox = smtp(decode_data=True, enable_SMTPUTF8=False)
    raise_some()
    send_new_flags()
    assert REASON in mailbox.mails[0].text


@pytest.mark.parametrize(("scheme", "tls"), [("smtp+tls", "tls_context"), ("smtp+ssl", "ssl_context")])
def test_a_server_with_an_unknown_certificate_is_told_no_password(smtp, scheme, tls):
    mailbox = smtp(f"{scheme}://pit:secret@", tls, trusted=False)
    raise_some()
    with pytest.raises(ssl.SSLCertVerificationError):
        send_new_flags()
    assert (mailbox.sign_ins, unsent()) == ([], 1)


def test_a_refused_recipient_is_named_and_the_flags_wait_only_if_nobody_got_them(smtp, caplog):
    mailbox = smtp()
    raise_some()
    Casino.objects.update(flag_emails=[GONE])
    with pytest.raises(smtplib.SMTPRecipientsRefused):
        send_new_flags()
    assert unsent() == 1
    Casino.objects.update(flag_emails=[GONE, WATCH])
    send_new_flags()
    assert ([mail.to for mail in mailbox.mails], unsent()) == ([[WATCH]], 0)
    assert caplog.messages.count(f"The mail server refused {GONE}: 550 No such mailbox") == 2


def test_flags_wait_for_a_server_that_is_down_or_silent(smtp, mail_url, settings):
    raise_some()
    with closed_port() as port:
        mail_url(f"smtp://127.0.0.1:{port}")
        with pytest.raises(ConnectionRefusedError):
            send_new_flags()
    mailbox = smtp()
    mailbox.hangs, settings.EMAIL_TIMEOUT = True, 0.2
    with pytest.raises(smtplib.SMTPServerDisconnected, match="timed out"):
        send_new_flags()
    mailbox.hangs, settings.EMAIL_TIMEOUT = False, 10
    send_new_flags()
    assert (len(mailbox.mails), unsent()) == (1, 0)


def test_a_server_that_hangs_keeps_nobody_from_a_flag_and_no_second_mail_goes(live_floor, smtp):
    mailbox, (flag,) = smtp(), raise_some()
    mailbox.hangs = True
    with ThreadPoolExecutor(1) as worker, connection.cursor() as cursor:
        sending = worker.submit(race, send_new_flags)
        try:
            assert mailbox.reached.wait(30)
            cursor.execute("SET lock_timeout = '1s'")
            take_flag(flag, by=live_floor.pit_boss, now=now())
            send_new_flags()
        finally:
            mailbox.hangs = False
            cursor.execute("RESET lock_timeout")
    sending.result()
    assert (len(mailbox.mails), Flag.objects.get().state, unsent()) == (1, "taken", 0)


def test_a_flood_hides_no_payout_over_the_cap_and_each_kind_is_counted(smtp):
    mailbox = smtp()
    raise_some(1200, "payout_error", "Error {}."), raise_some(1, "books", "Changed."), raise_some(560, reason="Win {}.")
    send_new_flags()
    first, second = (mail.text.split("\n\n") for mail in mailbox.mails)
    assert (first[0], second[0]) == ("Over the cap: 500\nBooks: 1\nPayout error: 1,200", "Over the cap: 60")
    assert first[1:501] + second[1:] == [f"Over the cap: Win {n}." for n in range(560)]
    assert (first[501], len(first[501:-1]), first[-1]) == ("Books: Changed.", 50, "The admin has 1,151 more flags.")
    assert unsent() == 0
