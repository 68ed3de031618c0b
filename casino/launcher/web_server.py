"""gunicorn's settings. Given none, it would run any `gunicorn.conf.py` in the working folder."""

worker_class = "gthread"
threads = 4
keepalive = 30
graceful_timeout = 3
preload_app = True
control_socket_disable = True
loglevel = "warning"
