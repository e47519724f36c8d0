"""pyarrow's client fetches one table from weir and from pyarrow's own Flight server, each in its own process."""

import os
import secrets
import subprocess
import sys
import time

import pyarrow.flight as flight

from engines import Engine, Python
from report import Result


class WeirServer(Engine):
    name, say_done = "weir", 'fmt.Println("@done")'

    def __init__(self, binary, folder, token):
        self.folder = folder
        self.process = subprocess.Popen(
            [binary, "--serve", "127.0.0.1:0"], cwd=folder, env={**os.environ, "WEIR_TOKEN": token}, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.url = self.process.stderr.readline().split()[-1]
        self.send('x := Read("x.parquet").Snapshot(); debug.FreeOSMemory()')


class ArrowServer(Python):
    name = "pyarrow"

    def __init__(self, folder):
        super().__init__(folder)
        self.send("import polars as pl, pyarrow as pa, pyarrow.flight as flight")
        self.send('x = pl.read_parquet("x.parquet").rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())')
        self.send("x = x.cast(pa.schema(f.with_type(pa.string()) if f.type == pa.large_string() else f for f in x.schema))")
        self.send('Server = type("Server", (flight.FlightServerBase,), {"do_get": lambda *_: flight.RecordBatchStream(batches)})')
        self.url = "grpc://127.0.0.1:" + self.send('server = Server("grpc://127.0.0.1:0"); print(server.port)')

    def cut(self, rows):
        self.send(f"batches = pa.Table.from_batches(x.to_batches({rows}))")


def do_get(args, folder):
    """pyarrow serves from memory, with the better of two batch sizes."""
    token = secrets.token_hex()
    options = flight.FlightCallOptions(headers=[(b"authorization", f"Bearer {token}".encode())])
    ours, theirs = WeirServer(args.weir, folder, token), ArrowServer(folder)
    clients, times, answers = {s: flight.connect(s.url) for s in (ours, theirs)}, {}, {}

    def fetch(server):
        answers[server] = None
        began = time.perf_counter()
        answers[server] = clients[server].do_get(flight.Ticket(b"x"), options).read_all()
        times.setdefault(server.name, []).append(1000 * (time.perf_counter() - began))

    try:
        for _ in range(args.runs):
            fetch(ours)
            for rows in (1 << 13, 1 << 16):
                theirs.cut(rows)
                fetch(theirs)
        if len(answers[ours]) != args.rows or not answers[ours].equals(answers[theirs]):
            sys.exit("DoGet: the answers differ")
        return Result(f"DoGet of {args.rows:,} rows", 1, {name: min(ms) for name, ms in times.items()}, {"weir": ours.memory("VmHWM")})
    finally:
        for server in clients:
            server.process.terminate()
            server.process.wait()
