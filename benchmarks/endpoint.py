"""An ELEXIS dictionary API on loopback, to time and to test the service against."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, unquote, urlsplit

import renderings


def document(entry, format):
    """One entry of `renderings`. As the JSON schema has it, senses there have no ids."""
    id, word, pos, senses = entry
    if format != "json":
        return "".join({"ontolex": renderings.turtle, "tei": renderings.tei}[format]([entry]))
    return {
        "@id": id,
        "partOfSpeech": pos,
        "canonicalForm": {"writtenRep": word},
        "senses": [{"definition": text} for _, text, _ in senses],
    }


class Endpoint(ThreadingHTTPServer):
    """`scripts` holds answers that go before the usual one, by path: each is a status, a body and
    headers, or a function of the request. `requests` keeps each path with its key."""

    request_queue_size = 64

    def __init__(self, dictionaries, formats=("json",), page=1000, key=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.dictionaries = {n: {e[0]: e for e in entries} for n, entries in dictionaries.items()}
        self.formats, self.page, self.key = formats, page, key
        self.scripts, self.requests = {}, []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on answers that are late or too long."""

    def answer(self, path, query):
        route, name, *id = map(unquote, path.split("/")[1:])
        if (entries := self.dictionaries.get(name)) is None:
            return 404, ""
        if route == "about":
            return 200, {"sourceLanguage": "en", "entryCount": len(entries)}
        if route == "list":
            start, limit = (int(query[word][0]) for word in ("offset", "limit"))
            page = [*entries.values()][start : start + min(limit, self.page)]
            return 200, [
                {"id": id, "lemma": word, "partOfSpeech": [pos], "formats": self.formats}
                for id, word, pos, _ in page
            ]
        known = id[0] in entries and route in self.formats
        return (200, document(entries[id[0]], route)) if known else (404, "")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, url, key = self.server, urlsplit(self.path), self.headers["X-API-KEY"]
        server.requests.append((url.path, key))
        if script := server.scripts.get(url.path):
            answer = script.pop(0)
            answer = answer(self) if callable(answer) else answer
        elif server.key not in (None, key):
            answer = 403, f"{key} is not the key"
        else:
            answer = server.answer(url.path, parse_qs(url.query))
        if answer is None:
            self.close_connection = True
        else:
            self.reply(*answer)

    def reply(self, status, body, headers=()):
        body = body if isinstance(body, str | bytes) else json.dumps(body)
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
