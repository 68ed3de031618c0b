from django.urls import path

from ledger.api import rounds, tables

urlpatterns = [
    path("tables/<str:table>/rounds/", rounds.NewRound.as_view()),
    path("rounds/<str:id>/actions/", rounds.Actions.as_view()),
    path("rounds/<str:id>/void/", rounds.Misdeal.as_view()),
    path("rounds/<str:id>/", rounds.OneRound.as_view()),
    path("tables/<str:table>/", tables.OneTable.as_view()),
    path("tables/<str:table>/credit/", tables.Credit.as_view()),
    path("tables/<str:table>/cash-out/", tables.CashOut.as_view()),
    path("tables/<str:table>/buy-in/", tables.BuyIn.as_view()),
    path("tables/<str:table>/chips-out/", tables.ChipsOut.as_view()),
    path("tables/<str:table>/take-seat/", tables.TakeSeat.as_view()),
    path("tables/<str:table>/leave-seat/", tables.LeaveSeat.as_view()),
    path("tables/<str:table>/sign-in/", tables.SignIn.as_view()),
    path("tables/<str:table>/sign-out/", tables.SignOut.as_view()),
    path("jackpots/<str:pool>/", tables.OneJackpot.as_view()),
]
