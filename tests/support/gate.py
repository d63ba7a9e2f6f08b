from django.utils.decorators import sync_only_middleware

from webapp.fair_use.clients import COOKIE, OWNER


@sync_only_middleware
def as_owner(get_response):
    """Stands in for the ASGI gate, which Django's test client goes round."""

    def respond(request):
        request.scope = {COOKIE: OWNER}
        return get_response(request)

    return respond
