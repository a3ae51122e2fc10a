from pathlib import Path

import psutil
from playwright.sync_api import expect

from core.bert.checkpoint import MBERT
from tests.bert.tiny import downloaded
from tests.browser.wire import sent

TYPED = "explain?a=the+team+won+a+match&b=the+team+lost+a+match&view=bert"


def test_a_visitor_sees_a_starter_pairs_precomputed_layers(visitor):
    visitor.goto("explain?source=starter-en&pair=1&view=bert")
    expect(visitor.get_by_text("mBERT gives the two verbs a similarity of")).to_be_visible()
    expect(visitor.get_by_text("These scores are precomputed")).to_be_visible()
    expect(visitor.get_by_text("Verb: caught / grabbed").first).to_be_visible()


def test_only_the_owner_scores_a_new_pair_and_not_in_the_server(owner, served):
    downloaded(MBERT)
    to_a_visitor = sent(served, TYPED)
    assert "only the owner can run bert" in to_a_visitor
    assert "score it with" not in to_a_visitor

    owner.goto(TYPED)
    owner.get_by_role("button", name="Score it with mBERT").click()
    expect(owner.get_by_text("Verb: won / lost").first).to_be_visible(timeout=180_000)
    server = psutil.Process(served.process.pid)
    if hasattr(server, "memory_maps"):
        assert not [m.path for m in server.memory_maps() if "torch" in Path(m.path).name]
