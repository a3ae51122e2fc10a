"""The routes that the rating widget talks to."""

from starlette.routing import BaseRoute

ROUTES: list[BaseRoute] = []
