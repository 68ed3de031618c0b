from django.urls import path

from ledger.terminal import views

urlpatterns = [
    path("terminal/<str:table>/", views.terminal),
    path("jackpots/<slug:code>/", views.meter, name="meter"),
]
