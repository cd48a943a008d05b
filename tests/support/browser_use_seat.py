"""Runs the printed browser-use program, in browser-use's environment, with a pipe as its model.

Each prompt goes out as a line of JSON, and each line that comes back is an action.
"""

import asyncio
import json
import sys
from typing import get_args

import agent
from browser_use.llm.views import ChatInvokeCompletion

FINISH = '{"done": {"text": "finished", "success": true}}'


class Pipe:
    model = name = model_name = provider = "pipe"
    _verified_api_keys = True

    async def ainvoke(self, messages, output_format, **_):
        parts = [
            part for each in messages if isinstance(each.content, list) for part in each.content
        ]
        images = [part.image_url.url for part in parts if part.type == "image_url"]
        [action] = get_args(output_format.model_fields["action"].annotation)
        choices = get_args(action.model_fields["root"].annotation)
        step = {
            "prompt": "\n".join(message.text for message in messages),
            "screenshot": images[-1] if images else "",
            "actions": [name for choice in choices for name in choice.model_fields],
        }
        print(json.dumps(step), flush=True)
        line = await asyncio.to_thread(sys.stdin.readline) or FINISH
        completion = output_format.model_validate({"action": [json.loads(line)]})
        return ChatInvokeCompletion(completion=completion, usage=None)


if __name__ == "__main__":
    options = {"use_judge": False, "message_compaction": False, "llm_timeout": 170}
    asyncio.run(agent.run("Do as the test says.", llm=Pipe(), **options))
