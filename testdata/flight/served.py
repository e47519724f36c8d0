"""Runs the weir on PATH as a server on loopback, and calls it with pyarrow's client."""

import json
import os
import signal
import subprocess
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import pyarrow.flight as flight

TOKEN = "open sesame"
PAUSE = "_, _ = fmt.Scanln()"  # lasts until Server.release
path = flight.FlightDescriptor.for_path


def options(token=TOKEN, timeout=30):
    return flight.FlightCallOptions(headers=[(b"authorization", f"Bearer {token}".encode())], timeout=timeout)


class Server:
    def __init__(self, *flags, script="", token=TOKEN, clock="manual", **connection):
        self.process = subprocess.Popen(
            ["weir", "--serve", "127.0.0.1:0", "--clock", clock, *flags, "-e", 'fmt.Println("begun")\n' + script],
            env={**os.environ, "WEIR_TOKEN": token}, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.watchdog = threading.Timer(60, self.process.send_signal, [signal.SIGQUIT])  # which shows the stacks
        self.watchdog.start()
        self.url = self.process.stderr.readline().split()[-1]
        self.token = token or self.process.stderr.readline().strip().removeprefix("weir: WEIR_TOKEN=")
        self.options, self.client = options(self.token), flight.connect(self.url, **connection)
        assert self.process.stdout.readline() == "begun\n"

    def stop(self):
        """Sends SIGTERM, and gives the status and all further output."""
        self.process.terminate()
        with self.process:
            errors = self.process.stderr.read()
            output = self.process.stdout.read()
        self.watchdog.cancel()
        return self.process.returncode, output + errors

    def begin(self, code, timeout=30):
        """Gives the pieces of the code's output as they come."""
        results = self.client.do_action(("eval", code.encode()), options(self.token, timeout))
        return (result.body.to_pybytes().decode() for result in results)

    def eval(self, code):
        return "".join(self.begin(code)).strip()

    def later(self, code):
        """Gives a future of eval, since do_action itself waits for the first output."""
        return ThreadPoolExecutor(1).submit(self.eval, code)

    def occupy(self, code=PAUSE, before=""):
        """Returns once serial-1 is about to run the code."""
        output = self.begin(before + 'fmt.Println("busy"); ' + code)
        assert next(output).startswith("busy\n")
        return output

    def release(self):
        print(file=self.process.stdin, flush=True)

    def fetch(self, name):
        return self.client.do_get(flight.Ticket(name), self.options)

    def get(self, name):
        table = self.fetch(name).read_all()
        table.validate(full=True)
        return table

    def put(self, name, table):
        writer, _ = self.client.do_put(path(name), table.schema, self.options)
        with writer:
            writer.write_table(table)

    def names(self):
        return [info.descriptor.path[0].decode() for info in self.client.list_flights(options=self.options)]


class Copy:
    """A subscriber's copy of a table."""

    def __init__(self, server, name, client=None):
        self.writer, self.reader = (client or server.client).do_exchange(path(name), server.options)
        self.by_key, self.resets = {}, 0
        self.update()

    def __del__(self):
        self.reader.cancel()  # or closing the writer would wait for the table to end

    def update(self):
        while True:
            chunk = self.reader.read_chunk()
            mark = json.loads(chunk.app_metadata.to_pybytes())
            if mark["reset"]:
                self.by_key, self.resets = {}, self.resets + 1
            for row in chunk.data.to_pylist():
                key = row.pop("weir:key")
                if row.pop("weir:removed"):
                    assert self.by_key.pop(key) == row, "a removed row has its last values"
                else:
                    self.by_key[key] = row
            if mark["end"]:
                assert len(self.by_key) == mark["size"]
                return

    def finish(self):
        try:
            while True:
                self.update()
        except StopIteration:
            return self.rows()

    def rows(self):
        return [self.by_key[key] for key in sorted(self.by_key)]


class Case(unittest.TestCase):
    def serve(self, *flags, **settings):
        server = Server(*flags, **settings)
        self.addCleanup(self.check_end, server)
        return server

    def check_end(self, server):
        if server.process.returncode is None:
            status, output = server.stop()
            self.assertEqual(status, 0, output)
