from agent.domain.question import Focus, Intent
from tests.agent.tools.asking import ask, when


async def test_places_that_are_usually_as_dry_have_a_warmest_but_no_wettest(talk):
    async def first_line(focus):
        return (await ask(talk, Intent.USUAL, when(month=5), focus, places=("Shanghai", "Oslo")))[0]

    assert await first_line(Focus.WARMEST) == "Oslo is usually the warmest."
    assert (await first_line(Focus.WETTEST)).startswith("Typical for May")
