"""Lists function words. They are indexed like any other, and left out of a query that has better words."""

_ENGLISH = """
a about after again all also am an and any are aren't as at be because been before being both but by can can't could
did didn't do does doesn't doing don't during each for from had has have having he her here hers him his how i i'd
i'll i'm i've if in into is isn't it it's its just let's many may me might much must my no nor not of on or our ours
own shall she should so some such than that that's the their them then there there's these they this those to too us
very was we we're we've were what what's when where where's which while who who's whom whose why will with would you
your
"""
_OTHER_LANGUAGES = """
das dem den der die ein eine fur ist nicht und warum welche wer wie wir wo zu
como cual de del donde el en es la las los para por que quien un una y
des est et le les nous pour pourquoi quel quelle une
"""
STOPWORDS = frozenset(f"{_ENGLISH} {_OTHER_LANGUAGES}".split())
