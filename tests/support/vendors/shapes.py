"""Checks a request's body against its vendor's SDK types alone, whatever its model and its conversation."""

import json

from anthropic.types.message_create_params import MessageCreateParamsBase
from botocore.validate import ParamValidator
from openai.types.chat.completion_create_params import CompletionCreateParamsBase
from openai.types.responses.response_create_params import ResponseCreateParamsBase

from tests.support.vendors import bedrock, gemini
from tests.support.vendors.conversation import conform, without

TYPES = {
    "anthropic": MessageCreateParamsBase,
    "openai-chat": CompletionCreateParamsBase,
    "openai-responses": ResponseCreateParamsBase,
}


def check_types(wire, body):
    if wire == "gemini":
        gemini.Body.model_validate_json(json.dumps(body))
    elif wire == "bedrock-converse":
        shape = bedrock.SERVICE.operation_model("Converse").input_shape
        report = ParamValidator().validate(body | {"modelId": "m"}, shape)
        assert not report.has_errors(), report.generate_report()
    else:
        conform(TYPES[wire], without(body, "stream"))
