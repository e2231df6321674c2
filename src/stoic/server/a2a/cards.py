"""What an agent tells A2A clients about itself."""

from importlib.metadata import version
from typing import Any

from a2a import types
from a2a.server.request_handlers.response_helpers import agent_card_to_dict

from stoic.service.fleet import Fleet


def card_of(fleet: Fleet, name: str, url: str) -> dict[str, Any]:
    """Its instructions and tools are its own business."""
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
        default_input_modes=["text/plain", "application/json", "image/png", "image/jpeg"],
        default_output_modes=["text/plain"],
        skills=[types.AgentSkill(id=name, name=name, description=description, tags=["agent"])],
    )
    return agent_card_to_dict(card)
