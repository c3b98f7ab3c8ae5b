"""JSON Schemas of the story, plan and result files, each from the models that read it.

Stories and plans are read more forgivingly than a schema should recommend, so theirs describe the plain spellings.
They allow nulls and keys of the user's own.
"""

import json
from typing import Any

from readerloop.checks.plan.schema import PlanFile
from readerloop.core.errors import unknown_name
from readerloop.core.results import Result
from readerloop.story.file import story_schema

Schema = dict[str, Any]


def schema_text(name: str) -> str:
    builders = {"story": story_schema, "plan": PlanFile.model_json_schema, "result": _result}
    if name not in builders:
        raise unknown_name("schema", name, builders)
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"readerloop {name}"}
    return json.dumps(head | builders[name]() | head, indent=2) + "\n"


def _result() -> Schema:
    schema = Result.model_json_schema()
    return schema | {"required": ["format_version", *schema["required"]]}
