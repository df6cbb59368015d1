"""usage: registry.py ADDRESS PORT FOLDER

Serves images for pulling. FOLDER/NAME:TAG is an image as `buildah push dir:` writes it, or a link to one.
"""
import hashlib
import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FOLDER = Path(sys.argv[3])


def digest(content):
    return "sha256:" + hashlib.sha256(content).hexdigest()


def find(name, kind, reference):
    if not reference.startswith("sha256:"):
        return FOLDER.glob(f"{name}:{reference}/manifest.json")
    if kind == "blobs":
        return FOLDER.glob(f"{name}:*/{reference.removeprefix('sha256:')}")
    return (file for file in FOLDER.glob(f"{name}:*/manifest.json") if digest(file.read_bytes()) == reference)


class Registry(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = re.fullmatch(r"/v2/([\w-]+)/(manifests|blobs)/([\w.:-]+)(?:\?.*)?", self.path)
        file = asked and next(find(*asked.groups()), None)
        if not file:
            self.send_error(404)
            return
        content = file.read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", len(content))
        self.send_header("Docker-Content-Digest", digest(content))
        if asked[2] == "manifests":
            self.send_header("Content-Type", json.loads(content)["mediaType"])
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET


ThreadingHTTPServer((sys.argv[1], int(sys.argv[2])), Registry).serve_forever()
