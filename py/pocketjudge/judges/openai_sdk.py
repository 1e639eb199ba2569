"""Carry Chat Completions requests with OpenAI's SDK, to OpenAI, Azure or a compatible server."""

import os
import re
from urllib.parse import urljoin

import httpx2
import openai

from pocketjudge.core.errors import InputError, JudgeError
from pocketjudge.judges.chat_requests import Body
from pocketjudge.judges.sdk import NO_KEY, client_options, key_from, translated_errors
from pocketjudge.judges.service import Address

_OPENAI = "https://api.openai.com/v1"
_AZURE_API_VERSION = "2024-10-21"
_LOOKUP_SECONDS = 10


class OpenAITransport:
    def __init__(self, base_url: str | None, timeout: float) -> None:
        self.address = Address.parse(base_url or self._default_url())
        self._timeout = timeout
        self._key = ""
        self._client: openai.AsyncOpenAI | None = None

    async def post(self, body: Body) -> bytes:
        completions = self._connected().chat.completions.with_raw_response
        async with translated_errors(openai, self.address, self._timeout, [self._key]):
            response = await completions.create(model=body["model"], messages=[], extra_body=body)
        return response.content

    async def get(self, path: str) -> bytes:
        timeout = min(self._timeout, _LOOKUP_SECONDS)
        client = self._connected().with_options(max_retries=0, timeout=timeout)
        async with translated_errors(openai, self.address, timeout, [self._key]):
            response = await client.get(urljoin(f"{self.address.url}/", path), cast_to=httpx2.Response)
        return response.content

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()

    def _connected(self) -> openai.AsyncOpenAI:
        self._client = self._client or self._new_client()
        return self._client

    def _default_url(self) -> str:
        return os.environ.get("OPENAI_BASE_URL") or _OPENAI

    def _new_client(self) -> openai.AsyncOpenAI:
        self._key = key_from("OPENAI_API_KEY") or ""
        if not self._key and self.address.url == _OPENAI:
            raise JudgeError("Set OPENAI_API_KEY, or give the base URL of a server of your own.")
        options = client_options(self.address, self._timeout)
        return openai.AsyncOpenAI(api_key=self._key or NO_KEY, base_url=self.address.url, **options)


class AzureTransport(OpenAITransport):
    def _default_url(self) -> str:
        if endpoint := os.environ.get("AZURE_OPENAI_ENDPOINT"):
            return endpoint
        raise InputError("Set AZURE_OPENAI_ENDPOINT, or give the Azure resource's address as the base URL.")

    def _new_client(self) -> openai.AsyncOpenAI:
        key, token = key_from("AZURE_OPENAI_API_KEY"), key_from("AZURE_OPENAI_AD_TOKEN")
        self._key = token or key or ""
        if not self._key:
            raise JudgeError("Set AZURE_OPENAI_API_KEY or AZURE_OPENAI_AD_TOKEN.")
        version = self.address.query.get("api-version") or os.environ.get("OPENAI_API_VERSION")
        return openai.AsyncAzureOpenAI(
            # Azure's portal also shows the whole address of one deployment.
            azure_endpoint=re.sub(r"(?<!/)/openai(?:/.*)?$", "", self.address.url),
            api_version=version or _AZURE_API_VERSION,
            api_key=None if token else key,
            azure_ad_token=token,
            **client_options(self.address, self._timeout),
        )
