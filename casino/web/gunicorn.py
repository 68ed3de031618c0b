"""gunicorn's settings for both. Given none, it would run any `gunicorn.conf.py` in the working folder."""

keepalive = 30
graceful_timeout = 3
preload_app = True
asgi_lifespan = "off"
control_socket_disable = True
loglevel = "warning"
