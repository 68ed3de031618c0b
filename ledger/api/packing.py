"""Answers are kept for ever, and are nearly all the same words, so they are deflated against those words."""

import zlib

# Stored answers are unpacked with these very bytes. Never change them.
_WORDS = (
    b'{"type":"about:blank","title":"Conflict","status":409,"code":"detail":"field":'
    b'"felt":{"house":[{"label":"","note":"","slots":[{"place":1,"card":null,"turn":0},{"place":2,"card":"}]}],'
    b'"seats":[{"seat":1,"spreads":[{"label":"","note":"","slots":[],"abandoned":false,"bets_out":[{"bet":"ante",'
    b'"payment":{"from_tray":"0.00","from_cage":"0.00","held":"0.00","take":"0.00"}},"payment":null}],'
    b'"deciding":null,"call":"","can_be_dropped":false},"taken":1,"refusal":null}'
    b'"three-card-poker""progressive-stud""bonus-let-it-ride""blackjack""roulette""punto-banco""deuces-wild"'
    b'"high_card""two_pair""three_of_a_kind""straight""flush""pair_plus""Dealer does not qualify""Pair pays 1 to 1"'
    b'"state":"open","decisions":[],"kept":[],"playoff":[],"choices":["collect","double","half"],"offer":"5.00",'
    b'"choices":["hold"],"offer":null,"banked":null,"hand":null,"net":null,"payout":null,"clipped":null,'
    b'"over_cap":false,"held":false,"void":false,"wagers":[],"bets":{"bet":"5.00"},"result":null,"cards_due":0},'
    b'{"id":"","table":"","state":"settled","paytable":"jacks-or-better","version":1,"played_at":"20Z",'
    b'"dealer":null,"late":false,"house_cards":[],"house_cards_due":0,"hands":[{"seat":1,"player":"","stake":"5.00",'
    b'"side_stake":"0.00","cards":["10S","JH","QD","KC","AS"],"decisions":["hold"],"kept":[],"playoff":[],'
    b'"choices":[],"offer":null,"banked":null,"hand":"pair","net":"-5.00","payout":"0.00","clipped":"0.00",'
    b'"over_cap":false,"held":false,"void":false,"wagers":[{"wager":"bet","stake":"5.00","net":"-5.00","reason":"'
    b'"}],"bets":{"bet":"5.00"},"result":null,"cards_due":0}],"outcome":null,"outcome_due":false,"shoe":null,'
    b'"ready":false,"undone":[],"felt":null}'
)


def pack(answer: bytes) -> bytes:
    packer = zlib.compressobj(4, wbits=13, memLevel=5, zdict=_WORDS)  # small tables, which are quick to clear
    return packer.compress(answer) + packer.flush()


def unpack(packed: bytes) -> bytes:
    return zlib.decompressobj(zdict=_WORDS).decompress(packed)
