"""A chat model's reading, with what the rules must have a say in."""

from dataclasses import replace

from readerloop.comments.reading import Reading, Request
from readerloop.core.text import fold


def merged(by_model: Reading, by_rules: Reading) -> Reading:
    """No limit that the rules found is lost, and a lift is sure only if they found one too."""
    limits = {_subject(each): each for each in by_rules.requests if each.kind == "limit" and each.direction < 0}
    has_lift = any(each.kind == "limit" and each.direction > 0 and each.sure for each in by_rules.requests)
    requests = []
    for request in by_model.requests:
        if request.kind == "limit" and request.direction > 0:
            request = replace(request, sure=request.sure and has_lift)
        elif request.kind == "limit" and (same := limits.pop(_subject(request), None)):
            request = same if same.sure else request
        requests.append(request)
    return replace(by_model, requests=(*requests, *limits.values()))


def _subject(request: Request) -> str:
    return fold(request.subject or "")
