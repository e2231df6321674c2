import pytest

from stoic import Agent
from tests.support.documents import pdf

pytestmark = pytest.mark.model


async def test_the_local_model_answers_from_a_pdfs_text(server):
    notice = pdf("The office opens at nine.", "The code of the front door is 7391.", "Dogs are welcome.")
    agent = Agent("local:tiny", settings={"max_tokens": 24})
    assert "7391" in (await agent.run([notice, "What is the code of the front door?"])).text
