from django.urls import path

from ledger.api import games, rounds, signing, tables

urlpatterns = [
    path("tables/<str:table>/rounds/", rounds.NewRound.as_view()),
    path("rounds/<str:id>/actions/", rounds.Actions.as_view()),
    path("rounds/<str:id>/keys/", rounds.Keys.as_view()),
    path("rounds/<str:id>/undo/", rounds.Undo.as_view()),
    path("rounds/<str:id>/book/", rounds.Book.as_view()),
    path("rounds/<str:id>/drop/", rounds.Drop.as_view()),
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
    path("tables/<str:table>/game/", games.OneGame.as_view()),
    path("tables/<str:table>/results/", games.PastResults.as_view()),
    path("tables/<str:table>/fill/", signing.Fill.as_view()),
    path("tables/<str:table>/approvals/", signing.WaitingAtTheTable.as_view()),
    path("approvals/<int:id>/sign/", signing.Sign.as_view()),
    path("approvals/<int:id>/refuse/", signing.Refuse.as_view()),
    path("jackpots/<str:pool>/", tables.OneJackpot.as_view()),
]
