"""Who reaches what. The tests share a server, and the first is its first request."""

import shutil

import pytest
from playwright.sync_api import expect

from core.datasets.records import Pair, Sentence
from core.runtime.settings import DATA
from core.studies import owner as owner_key
from core.studies.design import Design
from core.studies.store import open_store
from tests.browser.server import settle
from tests.studies.raters import launch, rate

PAGES = ("", "studies", "agreement", "compare", "explain", "constructions", "spaces")


@pytest.fixture
def rater(served):
    """A rater in a study whose name, sentences and other rater are all confidential."""
    store = open_store()
    if "hush" not in store.studies.names():
        sides = [(Sentence(f"confidential {n}"), Sentence(f"secret {n}")) for n in range(5)]
        pairs = tuple(Pair(str(n), *pair) for n, pair in enumerate(sides))
        for one in launch(store, Design("hush", pairs), raters=2):
            rate(store, one.token, lambda first, _: 1 + int(first[-1]))
        store.raters.invite("hush", ["Confidential Name"])
    return store.raters.all("hush")[0]


def seen(page, address):
    """All that the server sends, shown or not."""
    frames = []

    def listen(socket):
        socket.on("framereceived", lambda data: frames.append(bytes(data)))

    page.on("websocket", listen)
    page.goto(address)
    settle(page)
    page.remove_listener("websocket", listen)
    assert frames
    return b"".join(frames).decode("utf-8", "replace").lower()


def test_the_first_request_is_a_visitors(visitor, rater):
    sent = seen(visitor, "/studies?name=hush")
    expect(visitor.get_by_text("Only the owner can design and run studies")).to_be_visible()
    assert "confidential" not in sent


def test_the_owner_does_see_what_the_others_must_not(owner, rater):
    assert "confidential" in seen(owner, "/studies?name=hush")
    assert "confidential" in seen(owner, "/explain?source=study:hush&pair=1")


@pytest.mark.parametrize("page", ["agreement", "compare", "explain", "rate"])
def test_a_visitor_reaches_no_study_or_file(visitor, rater, page, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("sentence_a,sentence_b,x,y\nconfidential,secret,1,2\n")
    for source in ("study:hush", path):
        sent = seen(visitor, f"/{page}?source={source}&pair=1")
        assert "confidential" not in sent
        assert "r001" not in sent


def test_a_visitor_cannot_name_a_path_as_a_space(visitor, tmp_path):
    path = shutil.copy(DATA / "spaces" / "en-wiki.space", tmp_path / "mine.space")
    visitor.goto(f"/explain?space={path}")
    expect(visitor.get_by_text("Only the owner can open a space")).to_be_visible()
    expect(visitor.get_by_test_id("stMetric")).to_have_count(0)


def test_a_raters_link_opens_no_other_page(visitor, rater):
    for page in PAGES[1:4]:
        sent = seen(visitor, f"/{page}?rater={rater.token}&source=study:hush&name=hush")
        assert "confidential name" not in sent
        assert not any(title in sent for title in ("constructions", "icc", "r002"))


def test_no_file_is_served(visitor, rater):
    for path in ("parella.db", "owner.key", "app/static/../app.py", "media/parella.db"):
        body = visitor.request.get(f"/{path}").body()
        assert not any(mark in body for mark in (b"SQLite", b"import ", owner_key.key().encode()))


def test_a_wrong_key_or_a_made_up_cookie_signs_nobody_in(visitor, owner, served):
    (cookie,) = [c for c in owner.context.cookies() if c["name"].startswith("parella-owner")]
    assert cookie["httpOnly"]
    visitor.context.add_cookies([cookie | {"value": "0" * 64}])
    visitor.goto("/?key=ñ" + owner_key.key()[1:])
    expect(visitor.get_by_text("That key is not the owner's")).to_be_visible()
    visitor.goto("/studies")
    expect(visitor.get_by_text("Only the owner can")).to_be_visible()


def test_the_key_leaves_the_address_and_can_be_replaced(visitor, owner, served):
    page = visitor
    page.goto(f"/studies?key={owner_key.key()}&name=")
    expect(page.get_by_role("button", name="Save as a draft")).to_be_visible()
    assert "key" not in page.url
    page.reload()
    page.get_by_text("Backup, and the owner's key").click()
    page.get_by_role("button", name="Replace the key").click()
    link = page.get_by_role("link", name="Sign in with the new key").get_attribute("href")

    owner.goto(served.owner_link.replace("/?", "/studies?"))
    expect(owner.get_by_text("Only the owner can")).to_be_visible()
    page.goto(link.replace("/?", "/studies?name=&"))
    expect(page.get_by_role("button", name="Save as a draft")).to_be_visible()
