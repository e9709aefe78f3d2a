"""The baseline: receive, `group_send`, send. No database, no template, and the stock layer."""

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.urls import path

settings.configure(CHANNEL_LAYERS={"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}})


class Relay(AsyncWebsocketConsumer):
    async def connect(self):
        self.route = self.scope["url_route"]["kwargs"]
        await self.channel_layer.group_add(self.route["table"], self.channel_name)
        await self.accept()

    async def disconnect(self, code):
        await self.channel_layer.group_discard(self.route["table"], self.channel_name)

    async def receive(self, text_data=None, bytes_data=None):
        update = {"type": "update", "text": text_data.ljust(self.route["size"])}
        await self.channel_layer.group_send(self.route["table"], update)

    async def update(self, event):
        await self.send(event["text"])


async def no_page(scope, receive, send):
    await send({"type": "http.response.start", "status": 404})
    await send({"type": "http.response.body"})


application = ProtocolTypeRouter(
    {"http": no_page, "websocket": URLRouter([path("<slug:table>/<int:size>/", Relay.as_asgi())])}
)
