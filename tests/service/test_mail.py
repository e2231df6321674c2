import time

import pytest

from stoic import Blocked
from stoic.agent.internals import internals
from stoic.config.schema import load_config
from stoic.governance.guardrails import Guardrails
from stoic.service.fleet import Fleet
from stoic.service.mail import MailDelivery
from stoic.service.supervisor import Supervisor
from stoic.storage import StoreError
from stoic.storage.queues import Mailboxes
from stoic.testing import ScriptedModel
from tests.support.serving import eventually

CONFIG = """
[[agents]]
name = "helper"
model = "local"

[[agents]]
name = "scout"
guest = "scout.py"
capabilities = ["a2a"]
"""
SCOUT = """from stoic import guest
print(guest.a2a_send("helper", {"disk": "full"}))
guest.a2a_send("helpr", "Hello")
"""


@pytest.fixture
async def fleet(tmp_path):
    (tmp_path / "scout.py").write_text(SCOUT)
    (tmp_path / "stoic.toml").write_text(CONFIG)
    fleet = Fleet.configured(load_config(tmp_path / "stoic.toml"))
    fleet.agents["helper"].model = ScriptedModel(then=lambda request: f"Got {request.messages[-1].text}")
    yield fleet
    await fleet.aclose()


async def deliveries(fleet):
    supervisor = Supervisor(fleet)
    return await MailDelivery(supervisor).due(time.time())


async def test_a_guests_task_starts_an_agents_run_and_an_unknown_name_fails(fleet):
    box, path = fleet.guests["scout"]
    outcome = await box.run(path)
    assert "CallFailed" in outcome.error
    assert "'helper'" in outcome.error
    async with Supervisor(fleet):
        (run,) = await eventually(lambda: fleet.store.sessions(agent="helper", status="completed"))
        assert run.id == outcome.logs[0]
        assert (await fleet.agents["helper"].wake(run.id)).text == 'Got {"disk":"full"}'


async def test_a_task_that_a_crash_left_in_the_mailbox_starts_no_second_run(fleet, monkeypatch):
    async def crash(*_):
        raise StoreError("Gone.")

    task = await Mailboxes(fleet.store).send("helper", "scout", "Look.")
    with monkeypatch.context() as patch:
        patch.setattr(Mailboxes, "remove", crash)
        with pytest.raises(StoreError):
            await (await deliveries(fleet))[0].fire()
    await fleet.agents["helper"].wake(task)
    log = await fleet.store.read(task)
    await (await deliveries(fleet))[0].fire()
    assert (await deliveries(fleet), await fleet.store.read(task)) == ([], log)


async def test_a_blocked_task_is_set_aside_and_another_projects_is_left(fleet):
    class Refuse:
        def check_input(self, text):
            raise Blocked("No.")

    internals(fleet.agents["helper"]).guardrails = Guardrails([Refuse()])
    mail = Mailboxes(fleet.store)
    await mail.send("helper", "a stranger", "Look.")
    blocked = await mail.send("helper", "scout", "Look.")
    (delivery,) = await deliveries(fleet)
    await delivery.fire()
    assert ([task.id for task in await mail.set_aside("helper")], await deliveries(fleet)) == ([blocked], [])
