import pytest

from eights_client import Client, Left, Progress
from eights_client.errors import Replaced, WrongLinkCode
from tests.support.clients import next_news, play_out


@pytest.fixture
async def ada(server):
    async with await Client.connect(server.address, name="Ada") as client:
        await client.create(pace=0)
        await client.add_bot("easy")
        await client.start()
        await next_news(client, Progress, lambda progress: progress.legal)
        yield client


async def test_connecting_with_a_link_code_brings_the_name_and_the_seat(server, ada):
    code = (await ada.link_code()).code
    async with await Client.connect(server.address, name="guest", link=code.lower()) as other:
        assert (other.name, other.progress.hand) == ("Ada", ada.progress.hand)
        with pytest.raises(Replaced):
            await next_news(ada, Left)
    with pytest.raises(WrongLinkCode):
        await Client.connect(server.address, name="guest", link=code)


async def test_a_client_in_line_that_links_gives_up_its_place_for_the_seat(server, ada):
    async with await Client.connect(server.address, name="Ada") as other:
        tokens = [other.token]
        other.on_new_identity = lambda: tokens.append(other.token)
        assert (await other.join(ada.table.code, wait=True)).place == 0
        await other.link((await ada.link_code()).code)
        assert (other.table.seat, other.progress.hand) == (0, ada.progress.hand)
        assert len(set(tokens)) == 2
        await play_out(other)
        assert other.table.line == ()


async def test_a_wrong_link_code_changes_nothing(ada):
    token = ada.token
    with pytest.raises(WrongLinkCode):
        await ada.link("AAAAAAAA")
    assert ada.token == token
    await ada.move(ada.progress.legal[0])


async def test_a_player_who_types_their_own_link_code_plays_on(ada):
    await ada.link((await ada.link_code()).code)
    await play_out(ada)


async def test_linking_does_not_forfeit_the_match_of_whoever_the_client_was(server, ada):
    token = ada.token
    async with await Client.connect(server.address, name="Bob") as bob:
        await ada.link((await bob.link_code()).code)
    assert (ada.name, ada.table) == ("Bob", None)
    async with await Client.connect(server.address, name="Ada", token=token) as back:
        assert back.progress.legal
