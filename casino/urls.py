from django.contrib import admin
from django.urls import include, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from casino.admin.site import site
from casino.api.problems import not_found

admin.autodiscover()

urlpatterns = [
    path("api/v1/", include("ledger.api.urls")),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/docs/", SpectacularSwaggerView.as_view()),
    path("", include("ledger.terminal.urls")),
    path("", include("reports.urls")),
    re_path("^api/", csrf_exempt(not_found), {"exception": None}),  # no redirect, which would turn a POST into a GET
    path("admin/", site.urls),
    path("favicon.ico", RedirectView.as_view(url="/static/casino/icon.svg")),
    path("", RedirectView.as_view(pattern_name="admin:index")),
]

handler400 = "casino.api.problems.bad_request"
handler404 = "casino.api.problems.not_found"
handler500 = "casino.api.problems.server_error"
