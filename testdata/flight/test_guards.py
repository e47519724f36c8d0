"""The token, TLS, the size limit and the end of the process."""

import os
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.flight as flight

from served import Case, Copy, options, path


class Guards(Case):
    def folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def test_calls_need_the_token(self):
        s = self.serve(script="t := EmptyTable(1)")
        right = s.options
        for s.options in (None, options("wrong")):
            for call in (
                s.names, lambda: s.get("t"), lambda: s.put("u", pa.table({"a": [1]})), lambda: Copy(s, "t"),
                lambda: s.client.get_flight_info(path("t"), s.options), lambda: s.client.get_schema(path("t"), s.options),
                lambda: s.client.list_actions(s.options), lambda: list(s.client.do_action(("eval", b"v := t"), s.options)),
            ):
                with self.assertRaisesRegex((flight.FlightUnauthenticatedError, OSError), "token is wrong or missing"):
                    call()
        s.options = right
        self.assertEqual(s.names(), ["t"])
        self.assertEqual(s.stop(), (0, ""))

    def test_a_random_token_is_printed_once_and_not_recorded(self):
        record = self.folder() / "record.txtar"
        s, other = self.serve("--record", record, token=""), self.serve(token="")
        self.assertRegex(s.token, r"^\w{26,}$")
        self.assertNotEqual(s.token, other.token)
        self.assertEqual(s.eval("1 + 1"), "2")
        self.assertEqual(s.stop(), (0, ""))
        self.assertIn("begun", record.read_text())
        self.assertNotIn(s.token, record.read_text())

    def test_a_message_past_the_limit(self):
        s, limit = self.serve(), 256 << 20
        with self.assertRaisesRegex(pa.ArrowException, f"larger than max.*{limit}"):
            s.put("huge", pa.table({"a": pa.Array.from_buffers(pa.int64(), limit // 8, [None, pa.py_buffer(bytes(limit))])}))
        s.put("large", pa.table({"a": pa.repeat(1, 1 << 20)}))
        self.assertEqual(s.names(), ["large"])

    def test_sigterm(self):
        for n, wait in enumerate(("", "Wait()", "t.Watch()")):
            with self.subTest(wait):
                out = self.folder() / "out.csv"
                s = self.serve(clock="real", script=f'''in := NewInput("n int"); t := in.Table(); t.AppendTo("{out}")
                    big := EmptyTable(100000000).View("n = i"); {wait}''')
                stuck = [s.fetch("big"), Copy(s, "t"), s.client.do_put(path("u"), pa.schema({}), s.options)]
                s.eval("for n := range 5000 { in.Add(n) }; Tick(); for n := range 5000 { in.Add(5000 + n) }")
                stuck.append(s.occupy(("for {}", "for {}", 'for { fmt.Println("unread") }')[n]))
                stuck.append(s.later("for {}"))
                status, output = s.stop()
                self.assertEqual(status, 0, output)
                self.assertEqual(out.read_text().split(), ["n", *map(str, range(10000))])

    def test_tls(self):
        certificate, key = os.environ["WEIR_TEST_CERT"], os.environ["WEIR_TEST_KEY"]
        s = self.serve("--tls-cert", certificate, "--tls-key", key, tls_root_certs=Path(certificate).read_bytes())
        self.assertRegex(s.url, r"^grpc\+tls://127\.0\.0\.1:")
        self.assertEqual(s.eval("1 + 1"), "2")
        for s.client in (flight.connect(s.url), flight.connect(s.url.replace("+tls", ""))):
            with self.assertRaises(flight.FlightUnavailableError):
                s.names()
