"""A stand-in for GitHub's server of raw files, on this computer."""

import tarfile
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from stilo.corpus import public


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)[1:]
        self.server.asked.append(path)
        with suppress(ConnectionError):
            if self.server.faults.get(path):
                self.server.faults[path].pop(0)(self, self.server.files[path])
            else:
                self.reply(*((200, self.server.files[path]) if path in self.server.files else (404,)))

    def reply(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | dict(headers)).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(files):
    """`files` has the bytes at each path. The server's `faults` can list, by path, how to answer the first requests."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.asked = files, {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def at_their_origins(data):
    """The files of the data folder, at the addresses that its own manifests give."""
    from tools.list_corpus import read

    return {
        f"{row.source}/{row.commit}/{row.origin}": (data / name / row.path).read_bytes()
        for name in ("corpus", "styles7")
        for row in read(data / name / "manifest.csv").itertuples()
    }


def packed(data, name):
    """Those files of a part of the wide corpus that are in the data folder's packs, at their addresses."""
    wanted, found = {}, {}
    for file in public.files(name):
        wanted.setdefault(file.checksum, []).append(unquote(file.address))
    for pack in ("text", "midi"):
        with tarfile.open(data / "packs" / f"{pack}.tar.xz", "r|xz") as archive:
            for content in (archive.extractfile(member).read() for member in archive):
                found |= dict.fromkeys(wanted.get(public.git_hash(content), ()), content)
    return found
