"""Serve Pocket Judge to a room. It uses HTTPS, without which browsers offer no WebGPU."""

import argparse
import contextlib
import socket
import ssl
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).resolve().parent


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # Some systems register other types for these, which browsers then refuse to run.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm"}

    def log_message(self, format: str, *args: object) -> None:
        """Keep the address on the screen."""


class Server(ThreadingHTTPServer):
    # A whole class connects at once.
    request_queue_size = 256

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser hangs up whenever it shows its certificate warning."""
        if not isinstance(sys.exc_info()[1], OSError):
            raise


def own_addresses() -> list[str]:
    with contextlib.suppress(OSError):
        found = socket.gethostbyname_ex(socket.gethostname())[2]
        if outward := [address for address in found if not address.startswith("127.")]:
            return outward
    return [socket.gethostname()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8443)
    parser.add_argument("--bind", default="", help="one address to listen on (default: all)")
    options = parser.parse_args()

    try:
        server = Server((options.bind, options.port), partial(Handler, directory=str(HERE / "site")))
    except OSError as error:
        sys.exit(f"Cannot listen on port {options.port}: {error.strerror}. Try another --port or --bind.")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(HERE / "certificate.pem", HERE / "key.pem")
    # Each handshake happens in its connection's thread, so that one stalled device holds up nobody.
    server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)

    for address in [options.bind] if options.bind else own_addresses():
        print(f"Open https://{address}:{server.server_port}/#/course")
    print("This computer's IP address on the room's network works too.")
    print("The browser warns once about the certificate: choose Advanced, then continue.", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
