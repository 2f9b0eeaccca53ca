"""Downloading a dictionary from an ELEXIS dictionary API."""

import asyncio
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, TypeVar
from urllib.parse import quote, unquote

import aiohttp
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from tenacity import RetryCallState, retry, retry_if_exception_type, stop_after_attempt
from yarl import URL

from glosslink.errors import GlosslinkError
from glosslink.formats.syntax import json
from glosslink.servers.elexis.hosts import Hosts, origin
from glosslink.servers.elexis.protocol import Id, Side, explained

log = logging.getLogger(__name__)

FORMATS = ("json", "ontolex", "tei")  # in order of preference
PAGE = 1000  # entries asked for at a time
CONNECTIONS = 8
TIMEOUT = 30  # seconds for a whole answer
ATTEMPTS = 5
FIRST_WAIT, LONGEST_WAIT = 0.5, 60  # seconds between attempts
MAX_REDIRECTS = 5
MAX_ANSWER = 16 * 2**20  # bytes, unpacked
MAX_DICTIONARY = 2**30
MAX_ENTRIES = 1_000_000

Shape = TypeVar("Shape")
Text = Annotated[str, BeforeValidator(json.text)]


class Listed(BaseModel):
    """An entry as `/list` describes it."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Id
    lemma: Text = ""
    language: Text = ""
    pos: Text = Field(default="", alias="partOfSpeech")
    formats: list[str] | None = None


class About(BaseModel):
    language: Text = Field(default="", alias="sourceLanguage")
    entries: int | None = Field(default=None, alias="entryCount")


@dataclass(frozen=True)
class Document:
    listed: Listed
    format: str
    url: str
    body: bytes


@dataclass
class Download:
    language: str = ""
    documents: dict[str, Document] = field(default_factory=dict)  # by the entry's present id
    moved: dict[str, str] = field(default_factory=dict)  # an earlier id: the present one


@dataclass(frozen=True)
class _Answer:
    url: URL
    status: int
    location: str
    body: bytes


class _Passing(Exception):
    """A fault that another attempt may not meet."""

    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.wait = int(retry_after[:9]) if retry_after.isdecimal() else 0


def download(side: Side, hosts: Hosts) -> Download:
    async def run() -> Download:
        timeout, cookies = aiohttp.ClientTimeout(TIMEOUT), aiohttp.DummyCookieJar()
        async with aiohttp.ClientSession(timeout=timeout, cookie_jar=cookies) as session:
            return await _Client(side, hosts, session).dictionary()

    try:
        return asyncio.run(run())
    except ExceptionGroup as faults:
        raise faults.exceptions[0] from None


def _wait(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "wait", 0)
    return min(max(asked, FIRST_WAIT * 2 ** (state.attempt_number - 1)), LONGEST_WAIT)


class _Client:
    def __init__(self, side: Side, hosts: Hosts, session: aiohttp.ClientSession) -> None:
        self.side, self.hosts, self.session = side, hosts, session
        self.found, self.size, self.usual = Download(), 0, FORMATS[0]
        home = URL(str(side.endpoint))
        # The key goes to its own endpoint's host only, which may turn out to want https.
        self.trusted = {origin(home), origin(home.with_scheme("https"))}

    async def dictionary(self) -> Download:
        about = await self._json(self._url("about"), TypeAdapter(About)) or About()
        listed = await self._list()
        if len(listed) < (about.entries or 0):
            log.warning("%s lists %d of its %d entries", self.side.id, len(listed), about.entries)
        # A client may know an entry by an id that is no longer listed.
        unlisted = {id: Listed(id=id) for id in self.side.entries if id not in listed}
        for entries in (listed, unlisted):
            waiting = iter(entries.values())
            async with asyncio.TaskGroup() as tasks:
                for _ in range(CONNECTIONS):
                    tasks.create_task(self._entries(waiting, len(listed)))
        found = self.found
        if lost := [id for id in listed if found.moved.get(id, id) not in found.documents]:
            names = ", ".join(lost[:5])
            log.warning("%s lists %d entries that it lacks: %s", self.side.id, len(lost), names)
        found.language = about.language
        return found

    async def _list(self) -> dict[str, Listed]:
        """Servers may give fewer than they are asked for, or all at once."""
        listed: dict[str, Listed] = {}
        offset, shape = 0, TypeAdapter(Annotated[list[Listed], Field(fail_fast=True)])
        while len(listed) <= MAX_ENTRIES:
            url = self._url("list").with_query(limit=PAGE, offset=offset)
            if (page := await self._json(url, shape)) is None:
                raise GlosslinkError(f"{url}: 404: the endpoint has no dictionary of that id")
            before, offset = len(listed), offset + len(page)
            listed |= {entry.id: entry for entry in page}
            if len(listed) == before:
                if len(page) == PAGE:
                    raise GlosslinkError(f"{url}: the endpoint repeats an earlier page")
                return listed
        raise GlosslinkError(f"{self.side.id}: over the limit of {MAX_ENTRIES:,} entries")

    async def _entries(self, waiting: Iterator[Listed], total: int) -> None:
        documents = self.found.documents
        for entry in waiting:
            if len(documents) % 100 == 0:
                log.info("Fetching %s: %d of %d entries", self.side.id, len(documents), total)
            stated = [format for format in FORMATS if format in (entry.formats or ())]
            for format in stated or dict.fromkeys([self.usual, *FORMATS]):
                answer, id = await self._get(self._url(format, entry.id))
                if answer.status == 200:
                    self.usual = format
                    documents.setdefault(id, Document(entry, format, str(answer.url), answer.body))
                    if id != entry.id:
                        self.found.moved[entry.id] = id
                    break

    def _url(self, route: str, *ids: str) -> URL:
        path = "/".join(quote(id, safe="") for id in (self.side.id, *ids))
        return URL(f"{self.side.endpoint}/{route}/{path}", encoded=True)

    async def _json(self, url: URL, shape: TypeAdapter[Shape]) -> Shape | None:
        answer, _ = await self._get(url)
        try:
            return shape.validate_json(answer.body) if answer.status == 200 else None
        except ValidationError as error:
            raise GlosslinkError(f"{url}: not the dictionary API: {explained(error)}") from None

    async def _get(self, start: URL) -> tuple[_Answer, str]:
        """An answer of 200 or 404, and the id that ends its address after any permanent move."""
        url, name = start, start.raw_name
        for _ in range(MAX_REDIRECTS + 1):
            self.hosts.check(url)
            try:
                answer = await self._attempt(url)
            except _Passing as fault:
                raise GlosslinkError(f"{start}: {fault}, in {ATTEMPTS} attempts") from None
            if answer.status in (200, 404):
                return answer, unquote(name)
            if answer.status not in (301, 302, 303, 307, 308) or not answer.location:
                hint = ": check the apiKey" if answer.status in (401, 403) else ""
                raise GlosslinkError(f"{start}: the endpoint answered {answer.status}{hint}")
            try:
                url = url.join(URL(answer.location))
            except ValueError:
                raise GlosslinkError(f"{start}: it redirects to something that is no URL") from None
            if answer.status in (301, 308):
                name = url.raw_name or name
        raise GlosslinkError(f"{start}: over {MAX_REDIRECTS} redirects")

    @retry(
        retry=retry_if_exception_type(_Passing),
        stop=stop_after_attempt(ATTEMPTS),
        wait=_wait,
        reraise=True,
    )
    async def _attempt(self, url: URL) -> _Answer:
        key = self.side.key if origin(url) in self.trusted else None
        headers = {"X-API-KEY": key} if key else {}
        try:
            async with self.session.get(url, headers=headers, allow_redirects=False) as answer:
                if answer.status in (408, 429, 500, 502, 503, 504):
                    cause = f"the endpoint answered {answer.status}"
                    raise _Passing(cause, answer.headers.get("Retry-After", ""))
                body = await self._body(answer)
                return _Answer(url, answer.status, answer.headers.get("Location", ""), body)
        except TimeoutError:
            raise _Passing(f"no answer within {TIMEOUT} s") from None
        except aiohttp.ClientError as error:
            # Other errors quote the request or the answer, and so perhaps the key.
            told = error.strerror if isinstance(error, OSError) else None
            raise _Passing(told or f"a broken answer ({type(error).__name__})") from None

    async def _body(self, answer: aiohttp.ClientResponse) -> bytes:
        body = bytearray()
        async for piece in answer.content.iter_any():
            body += piece
            if len(body) > MAX_ANSWER:
                raise GlosslinkError(f"{self.side.id}: an answer of over {MAX_ANSWER >> 20} MiB")
        self.size += len(body)
        if self.size > MAX_DICTIONARY:
            raise GlosslinkError(f"{self.side.id}: over the limit of {MAX_DICTIONARY >> 20} MiB")
        return bytes(body)
