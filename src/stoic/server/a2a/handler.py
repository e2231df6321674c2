"""Answers A2A's methods. The SDK reads and writes the protocol, and the supervisor does the work."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager
from importlib.metadata import version
from typing import Any, NoReturn

from a2a import types
from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.server.request_handlers import RequestHandler
from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.server.routes.jsonrpc_dispatcher import JsonRpcDispatcher
from a2a.utils import errors
from a2a.utils.proto_utils import validate_proto_required_fields
from a2a.utils.task import apply_history_length, validate_history_length
from fastapi import Request, Response

from stoic.kernel.errors import Blocked, SessionBusy, SessionNotFound, StoicError, UsageError
from stoic.kernel.keys import run_key
from stoic.kernel.messages import as_name
from stoic.runtime.files import with_bytes
from stoic.runtime.follow import Piece, Progress, RunLog
from stoic.server.a2a.tasks import (
    answer_of,
    content_of,
    id_of,
    is_over,
    is_repeat,
    list_tasks,
    note_shown,
    status_of,
    take_reply,
    task_of,
)
from stoic.server.backend import Backend
from stoic.service.fleet import Fleet


async def handle(backend: Backend, agent: str, request: Request) -> Response:
    """Answer one JSON-RPC request to this agent."""
    dispatcher = JsonRpcDispatcher(_Handler(backend, agent), enable_v0_3_compat=True)
    return await dispatcher.handle_requests(request)


class _Handler(RequestHandler):
    def __init__(self, backend: Backend, agent: str) -> None:
        self._backend, self._store = backend, backend.store
        self._agent = backend.fleet.agent(agent)

    async def on_message_send(
        self, params: types.SendMessageRequest, context: ServerCallContext
    ) -> types.Task:
        with _in_a2a_terms(self._backend):
            run = await self._accept(params)
            if not params.configuration.return_immediately:
                run = await self._at_rest(run)
            return apply_history_length(await self._shown(run), params.configuration)

    async def on_message_send_stream(
        self, params: types.SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        with _in_a2a_terms(self._backend):
            async with aclosing(self._events(await self._accept(params))) as events:
                async for event in events:
                    is_task = isinstance(event, types.Task)
                    yield apply_history_length(event, params.configuration) if is_task else event  # type: ignore[arg-type]

    async def on_subscribe_to_task(
        self, params: types.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        with _in_a2a_terms(self._backend):
            if is_over(run := await self._find(params.id)):
                raise errors.UnsupportedOperationError("The task is over. Read it with GetTask.")
            async with aclosing(self._events(run)) as events:
                async for event in events:
                    yield event

    async def on_get_task(self, params: types.GetTaskRequest, context: ServerCallContext) -> types.Task:
        validate_history_length(params)
        with _in_a2a_terms(self._backend):
            return apply_history_length(await self._shown(await self._find(params.id)), params)

    async def on_list_tasks(
        self, params: types.ListTasksRequest, context: ServerCallContext
    ) -> types.ListTasksResponse:
        with _in_a2a_terms(self._backend):
            return await list_tasks(self._backend, self._agent.name, params)

    async def on_cancel_task(self, params: types.CancelTaskRequest, context: ServerCallContext) -> types.Task:
        with _in_a2a_terms(self._backend):
            if not is_over(run := await self._find(params.id)):
                await self._backend.supervisor.interrupt(run.result.session)
                await self._backend.supervisor.nudge(run.result.session)
                run = await self._at_rest(await self._find(params.id))
            if run.result.status != "user_abort":
                raise errors.TaskNotCancelableError(f"The task has ended as {run.result.status}.")
            return task_of(run)

    async def _no_push(self, params: object, context: ServerCallContext) -> NoReturn:
        raise errors.PushNotificationNotSupportedError

    on_create_task_push_notification_config = on_get_task_push_notification_config = _no_push
    on_list_task_push_notification_configs = on_delete_task_push_notification_config = _no_push

    async def on_get_extended_agent_card(self, params: object, context: ServerCallContext) -> NoReturn:
        raise errors.UnsupportedOperationError("There is no extended card.")

    async def _accept(self, params: types.SendMessageRequest) -> Progress:
        validate_proto_required_fields(params)
        validate_history_length(params.configuration)
        if params.configuration.HasField("task_push_notification_config"):
            raise errors.PushNotificationNotSupportedError
        as_name("A message's id", params.message.message_id)
        return await (self._reply if params.message.task_id else self._start)(params.message)

    async def _start(self, message: types.Message) -> Progress:
        """The same message again finds the task that it started."""
        request = [self._agent.name, message.SerializeToString(deterministic=True)]
        session, key = (
            message.context_id or self._backend.session_for(*request),
            run_key(message.message_id, request),
        )
        queued = await self._backend.start_run(
            self._agent.name, content_of(message.parts), {"session": session}, key=key
        )
        return await self._find(f"{session}.{queued.after}")

    async def _reply(self, message: types.Message) -> Progress:
        run = await self._find(message.task_id)
        session = run.result.session
        await self._backend.fleet.check_is_no_others(session)
        if message.context_id not in ("", session):
            raise UsageError(f"That task is in the context {session!r}.")
        if await is_repeat(self._store, session, message):
            return run
        if is_over(run):
            raise errors.UnsupportedOperationError(
                "The task is over. Send a message with only its contextId."
            )
        if run.is_working or not run.result.pending:
            raise errors.UnsupportedOperationError(
                "The task is working, and takes a reply only when it asks."
            )
        await take_reply(self._backend, run, message)
        await self._backend.supervisor.nudge(session)
        return await self._find(message.task_id)

    async def _shown(self, run: Progress) -> types.Task:
        await note_shown(self._store, run)
        return task_of(run._replace(started=await with_bytes(self._store, run.result.session, run.started)))

    async def _find(self, task: str) -> Progress:
        session, _, after = task.rpartition(".")
        if (
            after.isdecimal()
            and len(after) < 12
            and session.isprintable()
            and await self._store.sessions(id=session, agent=self._agent.name, parent=None)
            and (run := await RunLog(self._store, session).find(int(after)))
        ):
            return self._backend.disclosure.progress(run)
        raise errors.TaskNotFoundError

    async def _at_rest(self, run: Progress) -> Progress:
        if not run.is_working:
            return run
        async with aclosing(self._backend.follower.watch(run.result.session, run.after, run.log)) as items:
            async for item in items:
                if isinstance(item, Progress):
                    return item
        raise _cut_off(run)

    async def _events(self, run: Progress) -> AsyncGenerator[Event, None]:
        """The artifact is the reply under way. Each reply replaces the last, so it ends as the answer."""
        task, session = id_of(run), run.result.session

        def update(text: str, *, append: bool, is_last: bool = False) -> Event:
            return types.TaskArtifactUpdateEvent(
                task_id=task, context_id=session, artifact=answer_of(text), append=append, last_chunk=is_last
            )

        yield await self._shown(run)
        said: list[str] = []
        if run.is_working:
            async with aclosing(self._backend.follower.watch(session, run.after, run.log)) as items:
                async for item in items:
                    if isinstance(item, Piece):
                        if item.is_start:
                            said.clear()
                        said.append(item.text)
                        yield update(item.text, append=not item.is_start)
                    elif item:
                        run = item
            if run.is_working:
                raise _cut_off(run)
        if said or run.result.text:
            is_whole = "".join(said) == run.result.text
            yield update("" if is_whole else run.result.text, append=is_whole, is_last=True)
        await note_shown(self._store, run)
        yield types.TaskStatusUpdateEvent(task_id=task, context_id=session, status=status_of(run))


def _cut_off(run: Progress) -> Exception:
    return errors.InternalError(f"The wait was cut off. Get or subscribe to the task {id_of(run)}.")


@contextmanager
def _in_a2a_terms(backend: Backend) -> Iterator[None]:
    try:
        yield
    except (UsageError, Blocked) as error:
        raise errors.InvalidParamsError(backend.describe(error)) from None
    except SessionNotFound:
        raise errors.TaskNotFoundError from None
    except SessionBusy:
        raise errors.UnsupportedOperationError(
            "The context has a task under way. Wait, or cancel it."
        ) from None
    except StoicError as error:
        raise errors.InternalError(backend.describe(error)) from None


def card_of(fleet: Fleet, name: str, url: str) -> dict[str, Any]:
    """Describe the agent to A2A clients. Its instructions and tools are left out."""
    description = fleet.descriptions.get(name) or f"The agent {name}."
    bearer = types.SecurityScheme(http_auth_security_scheme=types.HTTPAuthSecurityScheme(scheme="bearer"))
    card = types.AgentCard(
        name=name,
        description=description,
        version=version("stoic"),
        supported_interfaces=[
            types.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version=each)
            for each in ("1.0", "0.3")
        ],
        capabilities=types.AgentCapabilities(streaming=True, push_notifications=False),
        security_schemes={"token": bearer},
        security_requirements=[types.SecurityRequirement(schemes={"token": types.StringList()})],
        default_input_modes=["text/plain", "application/json", "image/png", "image/jpeg", "application/pdf"],
        default_output_modes=["text/plain"],
        skills=[types.AgentSkill(id=name, name=name, description=description, tags=["agent"])],
    )
    return agent_card_to_dict(card)
