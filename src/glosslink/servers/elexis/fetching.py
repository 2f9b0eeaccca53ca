"""Downloading a dictionary from an ELEXIS dictionary API."""

import asyncio
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Annotated, TypeVar
from urllib.parse import quote, unquote

from httpx2 import URL, AsyncClient, ConnectError, HTTPError, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from glosslink.errors import GlosslinkError
from glosslink.formats.syntax import json
from glosslink.servers.elexis.hosts import Hosts, origin
from glosslink.servers.elexis.protocol import Id, Side, explained

log = logging.getLogger(__name__)

FORMATS = ("json", "ontolex", "tei")  # in order of preference
MATRIX = "/linking"  # dictionary-matrix adds this to the address of its dictionary API
PAGE = 1000  # entries asked for at a time
CONNECTIONS = 8
TIMEOUT = 30  # seconds for a whole answer
TRANSIENT = (408, 429, 500, 502, 503, 504)  # statuses that are worth another attempt
BAD_KEY = (401, 403, 422)  # statuses for a wrong key; dictionary-matrix gives the last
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


_PAGE = TypeAdapter[list[Listed]](Annotated[list[Listed], Field(fail_fast=True)])


class About(BaseModel):
    language: Text = Field(default="", alias="sourceLanguage")
    entries: int | None = Field(default=None, alias="entryCount")


@dataclass(frozen=True)
class Document:
    listed: Listed
    format: str
    url: str
    body: bytes


@dataclass(repr=False)  # asyncio would otherwise format every document
class Download:
    language: str = ""
    documents: dict[str, Document] = field(default_factory=dict)  # by the entry's present id
    moved: dict[str, str] = field(default_factory=dict)  # an earlier id: the present one


def download(side: Side, hosts: Hosts) -> Download:
    async def run() -> Download:
        cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
        async with AsyncClient(timeout=None, cookies=cookies, trust_env=False) as session:
            return await _Client(side, hosts, session).dictionary()

    try:
        return asyncio.run(run())
    except ExceptionGroup as faults:
        raise faults.exceptions[0] from None


def _name(url: URL) -> str:
    return unquote(url.raw_path.partition(b"?")[0].rpartition(b"/")[2])


class _Client:
    def __init__(self, side: Side, hosts: Hosts, session: AsyncClient) -> None:
        self.side, self.hosts, self.session = side, hosts, session
        self.found, self.size, self.usual = Download(), 0, FORMATS[0]
        self.root = str(side.endpoint)
        home = URL(self.root)
        # The key goes to its own endpoint's host only, which may turn out to want https.
        self.trusted = {origin(home), origin(home.copy_with(scheme="https"))}

    async def dictionary(self) -> Download:
        about = await self._json(self._url("about"), TypeAdapter(About))
        if about is None and self.root.endswith(MATRIX) and not await self._page(0):
            self.root = self.root.removesuffix(MATRIX)
            return await self.dictionary()
        about, listed = about or About(), await self._list()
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
        """All listed entries, by id. A server may give fewer than it is asked for, or all at
        once."""
        listed: dict[str, Listed] = {}
        offset, url = 0, self._url("list")
        while len(listed) <= MAX_ENTRIES:
            if (page := await self._page(offset)) is None:
                raise GlosslinkError(f"{url}: 404: the endpoint has no dictionary of that id")
            before, offset = len(listed), offset + len(page)
            listed |= {entry.id: entry for entry in page}
            if len(listed) == before:
                if len(page) == PAGE:
                    raise GlosslinkError(f"{url}: the endpoint repeats an earlier page")
                return listed
        raise GlosslinkError(f"{self.side.id}: over the limit of {MAX_ENTRIES:,} entries")

    async def _page(self, offset: int) -> list[Listed] | None:
        url = self._url("list").copy_with(params={"limit": PAGE, "offset": offset})
        return await self._json(url, _PAGE)

    async def _entries(self, waiting: Iterator[Listed], total: int) -> None:
        documents = self.found.documents
        for entry in waiting:
            if len(documents) % 100 == 0:
                log.info("Fetching %s: %d of %d entries", self.side.id, len(documents), total)
            stated = [format for format in FORMATS if format in (entry.formats or ())]
            for format in stated or dict.fromkeys([self.usual, *FORMATS]):
                url, body, id = await self._get(self._url(format, entry.id))
                if body is not None:
                    self.usual = format
                    documents.setdefault(id, Document(entry, format, str(url), body))
                    if id != entry.id:
                        self.found.moved[entry.id] = id
                    break

    def _url(self, route: str, *ids: str) -> URL:
        path = "/".join(quote(id, safe="") for id in (self.side.id, *ids))
        return URL(f"{self.root}/{route}/{path}")

    async def _json(self, url: URL, shape: TypeAdapter[Shape]) -> Shape | None:
        _, body, _ = await self._get(url)
        try:
            return None if body is None else shape.validate_json(body)
        except ValidationError as error:
            raise GlosslinkError(f"{url}: not the dictionary API: {explained(error)}") from None

    async def _get(self, start: URL) -> tuple[URL, bytes | None, str]:
        """The last address, its body (none for 404), and its id after any permanent move."""
        url, name = start, _name(start)
        for _ in range(MAX_REDIRECTS + 1):
            self.hosts.check(url)
            answer, body = await self._attempts(url, start)
            status = answer.status_code
            if status in (200, 404):
                return url, body if status == 200 else None, name
            if not answer.has_redirect_location:
                hint = ": check the apiKey" if status in BAD_KEY else ""
                raise GlosslinkError(f"{start}: the endpoint answered {status}{hint}")
            if answer.next_request is None:
                raise GlosslinkError(f"{start}: it redirects to something that is no URL")
            url = answer.next_request.url
            if status in (301, 308):
                name = _name(url) or name
        raise GlosslinkError(f"{start}: over {MAX_REDIRECTS} redirects")

    async def _attempts(self, url: URL, start: URL) -> tuple[Response, bytes]:
        """Get a URL, and try again with growing waits after a transient fault."""
        key = self.side.key if origin(url) in self.trusted else None
        headers, wait = {"X-API-KEY": key} if key else {}, 0.0
        for attempt in range(ATTEMPTS):
            await asyncio.sleep(min(wait, LONGEST_WAIT))
            wait = FIRST_WAIT * 2**attempt
            try:
                request = self.session.stream("GET", url, headers=headers)
                async with asyncio.timeout(TIMEOUT), request as answer:
                    if answer.status_code not in TRANSIENT:
                        return answer, await self._body(answer)
                fault = f"the endpoint answered {answer.status_code}"
                if (asked := answer.headers.get("Retry-After", "")).isdecimal():
                    wait = max(wait, int(asked[:9]))
            except TimeoutError:
                fault = f"no answer within {TIMEOUT} s"
            except ConnectError as error:
                fault = f"no connection: {error}"
            except HTTPError as error:  # its text may quote the answer, and so the key
                fault = f"a broken answer ({type(error).__name__})"
        raise GlosslinkError(f"{start}: {fault}, in {ATTEMPTS} attempts")

    async def _body(self, answer: Response) -> bytes:
        body = bytearray()
        async for piece in answer.aiter_bytes():
            body += piece
            if len(body) > MAX_ANSWER:
                raise GlosslinkError(f"{self.side.id}: an answer of over {MAX_ANSWER >> 20} MiB")
        self.size += len(body)
        if self.size > MAX_DICTIONARY:
            raise GlosslinkError(f"{self.side.id}: over the limit of {MAX_DICTIONARY >> 20} MiB")
        return bytes(body)
