"""English function words. Changing this list changes the terms, so it needs a new analyser version."""

_DETERMINERS = """a an the this that these those each every either neither some any no all both few fewer many
much more most less least several such other others another enough own same"""
_PRONOUNS = """i me my mine myself you your yours yourself yourselves he him his himself she her hers herself
it its itself we us our ours ourselves they them their theirs themselves one ones oneself who whom whose which
what whoever whatever whichever anybody anyone anything everybody everyone everything nobody none nothing
somebody someone something"""
_PREPOSITIONS = """about above across after against along amid among amongst around as at before behind below
beneath beside besides between beyond by despite down during except for from in inside into of off on onto out
over per since than through throughout till to toward towards under underneath unlike until up upon versus via
with within without"""
_CONJUNCTIONS = """and or but nor so yet if unless whether because although though while whilst whereas when
whenever where wherever whereby wherein why how"""
_AUXILIARIES = """be am is are was were been being have has had having do does did doing done can cannot could
may might must shall should will would ought"""
_ADVERBS = """not also too very just only even still then there here now again ever never always often already
almost quite rather however therefore thus hence moreover furthermore nevertheless nonetheless otherwise
instead else etc anywhere everywhere nowhere somewhere sometimes perhaps"""
# Learners often leave the apostrophe out.
_CONTRACTIONS = """dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt cant couldnt shouldnt wouldnt
wont aint im ive youre youve youll theyre theyve thats theres whats hes shes ll ve re"""

STOP_WORDS = frozenset(
    " ".join(
        [_DETERMINERS, _PRONOUNS, _PREPOSITIONS, _CONJUNCTIONS, _AUXILIARIES, _ADVERBS, _CONTRACTIONS]
    ).split()
)
