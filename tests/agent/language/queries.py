from agent.language.query import Intent, Query


def weather(*places, **fields):
    return Query(Intent.WEATHER, places, **fields)


def time(*places, **fields):
    return Query(Intent.TIME, places, **fields)
