"""The tags that models use for thinking, calling tools and taking turns. None is for a person's eyes."""

import re

THINKING = r"think|thinking|thought|reasoning"
_CALLING = (
    r"(?:\w+:)?tool_(?:calls?|use|response|result|code)|tools?|function(?:_calls?)?|invoke|parameter"
    r"|arg_(?:key|value)"
)

# The start of any such tag, up to the end of its name.
CONTROL_TAG = re.compile(
    rf"</?(?:{THINKING}|{_CALLING})(?![\w-])|</?[|｜]\w|\[/?(?:TOOL_CALLS|INST)\]", re.IGNORECASE
)


def as_plain_text(text: str) -> str:
    """Text from a person or a tool, unable to pose as a call or as another turn of the conversation."""
    return CONTROL_TAG.sub(lambda tag: "‹" + tag[0][1:], text)
