"""Pages and reports, in processes of their own. Only the front can reach them."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from casino import wsgi
from casino.launcher.addresses import LOOPBACK
from casino.launcher.supervisor import give_way

give_way()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    environ["REMOTE_ADDR"] = environ.pop("HTTP_PITBOOK_PEER", "")
    if environ["REMOTE_ADDR"] not in LOOPBACK:
        environ["wsgi.url_scheme"] = "http"  # gunicorn took the word of its headers, as it came by a local socket
    return wsgi.application(environ, start_response)
