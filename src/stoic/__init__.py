"""Stoic: a light, durable runtime for LLM agents that work unattended."""

from typing import TYPE_CHECKING

from stoic._util.lazy import on_first_use
from stoic.agent.agent import Agent
from stoic.governance.governance import Quota
from stoic.kernel.errors import Blocked, OutputError, ProviderError, StoicError, UsageError
from stoic.kernel.hosted import Citation, HostedCall
from stoic.kernel.inbox import Pending, Signal
from stoic.kernel.limits import Limits
from stoic.kernel.messages import Audio, Document, Image, Message
from stoic.kernel.result import Done, Result
from stoic.kernel.stream import (
    Discard,
    Error,
    PartialOutput,
    Speaker,
    StreamEvent,
    TextDelta,
    ThinkingDelta,
    ToolCall,
    ToolCallDelta,
    ToolProgress,
    ToolResult,
)
from stoic.kernel.usage import Usage
from stoic.runtime.gateway import SignalGateway
from stoic.storage import open_store
from stoic.tools import ToolContext, ToolError, tool

if TYPE_CHECKING:
    from stoic.agent.handle import RunHandle
    from stoic.memory.conversations import ContextNeeds
    from stoic.runtime.transfer import export_session, import_session
    from stoic.skills.knowledge import KnowledgeFolder
    from stoic.workflows.failures import OutcomeUnknown
    from stoic.workflows.flow import Flow
    from stoic.workflows.workflow import Workflow, workflow
else:
    __getattr__ = on_first_use(
        __name__,
        ContextNeeds="memory.conversations",
        export_session="runtime.transfer",
        import_session="runtime.transfer",
        KnowledgeFolder="skills.knowledge",
        RunHandle="agent.handle",
        Flow="workflows.flow",
        OutcomeUnknown="workflows.failures",
        Workflow="workflows.workflow",
        workflow="workflows.workflow",
        memory="",
    )

__all__ = [
    "Agent",
    "Audio",
    "Blocked",
    "Citation",
    "ContextNeeds",
    "Discard",
    "Document",
    "Done",
    "Error",
    "Flow",
    "HostedCall",
    "Image",
    "KnowledgeFolder",
    "Limits",
    "Message",
    "OutcomeUnknown",
    "OutputError",
    "PartialOutput",
    "Pending",
    "ProviderError",
    "Quota",
    "Result",
    "RunHandle",
    "Signal",
    "SignalGateway",
    "Speaker",
    "StoicError",
    "StreamEvent",
    "TextDelta",
    "ThinkingDelta",
    "ToolCall",
    "ToolCallDelta",
    "ToolContext",
    "ToolError",
    "ToolProgress",
    "ToolResult",
    "Usage",
    "UsageError",
    "Workflow",
    "export_session",
    "import_session",
    "open_store",
    "tool",
    "workflow",
]
