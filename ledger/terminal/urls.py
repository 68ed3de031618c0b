from django.urls import path

from ledger.terminal import views

urlpatterns = [
    path("terminal/<str:table>/", views.terminal),
    path("terminal/<str:table>/elsewhere/", views.terminal, {"template": "ledger/terminal_elsewhere.html"}),
    path("jackpots/<slug:code>/", views.meter, name="meter"),
]
