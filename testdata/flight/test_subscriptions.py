"""A subscriber's copy is the server's table."""

import random

import pyarrow as pa
import pyarrow.flight as flight

from served import Case, Copy

TABLES = '''
in := NewInput("k int key", "g string", "v int"); log := NewInput("k int", "g string", "v int")
keyed := in.Table(); sorted := keyed.Sort("-v", "g"); top := sorted.Head(5)
grouped := keyed.By("g").Agg("n = count()", "s = sum(v)", "all = list(v)"); appended := log.Table()
'''


class Subscriptions(Case):
    def test_random_changes(self):
        s, rng = self.serve(script=TABLES), random.Random(1)
        names, copies = ("keyed", "sorted", "top", "grouped", "appended"), []
        for cycle in range(40):
            if cycle in (0, 15):
                copies += [(name, Copy(s, name)) for name in names]
            code = []
            for _ in range(rng.randrange(12)):
                row = f'{rng.randrange(30)}, "{rng.choice("abcdefgh")}", {rng.choice(["nil", *range(9)])}'
                code.append(f"in.Delete({rng.randrange(30)})" if rng.random() < 0.35 else f"in.Add({row}); log.Add({row})")
            s.eval("; ".join(code + ["Tick()"]))
            for name, copy in copies:
                want = s.get(name).to_pylist()
                while copy.rows() != want:  # past the last change, this ends at the call's deadline
                    copy.update()
        s.eval("keyed.Close(); appended.Close()")
        for name, copy in copies:
            self.assertEqual((copy.finish(), copy.resets), (s.get(name).to_pylist(), 1), name)
            self.assertTrue(copy.rows())

    def test_one_that_falls_behind_is_reset(self):
        s = self.serve(script='in := NewInput("k int key", "v int", "pad string"); t := in.Table().Sort("-v")')
        narrow = flight.connect(s.url, generic_options=[("grpc.http2.bdp_probe", 0)])
        copy = Copy(s, "t", narrow)
        s.eval('''pad := strings.Repeat("x", 200)
            for n := range 60 { in.AddAll(EmptyTable(3000).Update("k = i + 10*n", "v = (i*7919 + n) % 1000", "pad = pad")); in.Delete(n); Tick() }''')
        want = s.get("t").to_pylist()
        while copy.rows() != want:
            copy.update()
        self.assertGreater(copy.resets, 1)
        s.eval('in.Delete(700); in.Add(-1, 500, ""); Tick(); t.Close()')
        self.assertEqual(copy.finish(), s.get("t").to_pylist())

    def test_endings(self):
        s = self.serve(script='''in := NewInput("n int"); func f(n int) int { if n > 1 { panic("too big") }; return n }
            t := in.Table().Update("m = f(n)"); static := EmptyTable(100000).Update("n = i")''')
        self.assertEqual(Copy(s, "static").finish(), s.get("static").to_pylist())
        copy = Copy(s, "t")
        self.assertEqual(copy.reader.schema, pa.schema({"n": pa.int64(), "m": pa.int64(), "weir:key": pa.binary(), "weir:removed": pa.bool_()}))
        copy.writer.done_writing()
        s.eval("t = nil; in.Add(1); Tick()")
        copy.update()
        self.assertEqual(copy.rows(), [{"n": 1, "m": 1}])
        s.eval("in.Add(2); Tick()")
        with self.assertRaisesRegex(pa.ArrowException, "too big"):
            copy.update()
        s.put("clash", pa.table({"weir:key": [1]}))
        with self.assertRaisesRegex(pa.ArrowInvalid, "rename that column"):
            Copy(s, "clash")
