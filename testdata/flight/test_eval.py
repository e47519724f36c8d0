"""Running code, and where and when each call's work is done."""

import re
import subprocess

import pyarrow as pa
import pyarrow.flight as flight

from served import PAUSE, Case, Copy

LAZY = 'lazy := EmptyTable(3).View("on = GoroutineName()")'

# queued(n) returns once n more requests than at first are in serial-1's hands or its queue.
# The server's own jobs, such as the one that follows its script, do not count.
QUEUED = '''
func requests() (n int) {
    stacks := make([]byte, 1<<20)
    for _, stack := range strings.Split(string(stacks[:runtime.Stack(stacks, true)]), "\\n\\n") {
        if strings.Contains(stack, "(*serial).run(") && !strings.Contains(stack, "main.main(") { n++ }
    }
    return n
}
func queued(first, n int) { for requests() < first+n { time.Sleep(time.Millisecond) }; fmt.Println(n) }
'''


class Eval(Case):
    def test_output_and_caller(self):
        s = self.serve()
        self.assertEqual(s.eval('x := 6; fmt.Println("é"); fmt.Fprintln(os.Stderr, "e"); x * 7'), "é\ne\n42")
        self.assertEqual(s.eval("fmt.Print(GoroutineName())"), "serial-1")
        self.assertEqual(s.eval('fmt.Print(strings.Repeat("✓", 1<<20))'), "✓" * (1 << 20))
        self.assertRegex(s.eval('EmptyTable(1).View("on = GoroutineName()")'), r"concurrent-\d")
        user = "fmt.Print(CurrentContext().User())"
        first = s.eval(user)
        s.client = flight.connect(s.url, generic_options=[("grpc.use_local_subchannel_pool", 1)])
        self.assertRegex(first, r"^127\.0\.0\.1:\d+$")
        self.assertNotIn(s.eval(user), (first, s.url.removeprefix("grpc://")))
        self.assertEqual(s.eval('EmptyTable(1).Update("a = 5").Write("-", Format("csv"))'), "a\n5")
        self.assertEqual(s.stop(), (0, ""))

    def test_errors_are_the_consoles(self):
        s = self.serve()
        for code in ('1 + "é"', 'panic("100%")', 'EmptyTable(1).Where("nope > 1")'):
            local = subprocess.run(["weir", "-e", code], capture_output=True, text=True, stdin=subprocess.DEVNULL).stderr
            with self.subTest(code), self.assertRaisesRegex(pa.ArrowException, re.escape("eval:1" + local.strip().split(":1", 1)[1])):
                s.eval(code)
        with self.assertRaisesRegex(pa.ArrowException, "(?s)first.* … .*last"):
            s.eval('panic("first" + strings.Repeat("✓", 9000) + "last")')
        with self.assertRaisesRegex(pa.ArrowException, "exit status 3"):
            s.eval("os.Exit(3)")
        self.assertEqual(s.eval("1 + 1"), "2")

    def test_cancelling_interrupts(self):
        s = self.serve(script='t := TimeTable("1s")')
        for code in ("for {}", "time.Sleep(time.Hour)", "<-make(chan int)"):
            with self.subTest(code):
                s.eval("reached := 1")
                s.occupy(code + "; reached = 2").close()  # dropping the results cancels the call
                self.assertEqual("".join(s.begin("reached", timeout=20)), "1\n")  # before its deadline would have
        # Both ends keep the deadline, and gRPC's server resets the stream if its timer is first.
        with self.assertRaises((flight.FlightTimedOutError, flight.FlightCancelledError)):
            list(s.begin("for {}", timeout=0.1))
        self.assertEqual(s.eval("1 + 1"), "2")

    def test_lazy_columns_are_read_on_concurrent_workers(self):
        for flags, names in (((), r"^concurrent-[1-4]$"), (("--concurrent-workers", "1"), r"^concurrent-1$")):
            s = self.serve(*flags, script=LAZY)
            rows = [row for _ in range(5) for row in s.get("lazy").to_pylist() + Copy(s, "lazy").finish()]
            self.assertEqual(len(rows), 30)
            for row in rows:
                self.assertRegex(row["on"], names)

    def test_idle_clients_hold_no_worker_and_go_on_while_a_script_is_busy(self):
        s = self.serve("--concurrent-workers", "1", script=LAZY + '''
            in := NewInput("n int"); live := in.Table(); big := EmptyTable(8000000).View("n = i")''')
        copies, unread = [Copy(s, "live") for _ in range(5)], [s.fetch("big") for _ in range(2)]
        self.assertEqual(len(s.get("lazy")), 3)
        busy = s.occupy("in.Add(7); Tick(); " + PAUSE)
        for copy in copies:
            copy.update()
            self.assertEqual(copy.rows(), [{"n": 7}])
        self.assertEqual(unread[0].read_all()["n"][-1].as_py(), 7_999_999)
        s.release()
        list(busy)

    def test_arrival_order(self):
        for wait in ("", "Wait()", 't.Await(1, "1h")', "t.Watch()"):
            with self.subTest(wait):
                s = self.serve(clock="real", script=QUEUED + 'in := NewInput("n int"); t := in.Table(); order := ""\n' + wait)
                busy = s.occupy("for n := range 3 { queued(first, n+1) }", before="first := requests(); ")
                answers = []
                for n in "123":
                    answers.append(s.later(f'order += "{n}"; fmt.Print(order, " ", GoroutineName())'))
                    self.assertEqual(next(busy), n + "\n")
                self.assertEqual([a.result() for a in answers], ["1 serial-1", "12 serial-1", "123 serial-1"])
                self.assertEqual(s.names(), ["t"])

    def test_a_waiting_eval_lets_others_run(self):
        s = self.serve(clock="real", script='in := NewInput("n int"); t := in.Table()')
        outer, inner = (s.occupy(f't.Await({n}, "1h"); t.Size()') for n in (1, 2))
        s.eval("in.Add(1)")
        self.assertEqual("".join(outer), "1\n")
        s.eval("in.Add(2)")
        self.assertEqual("".join(inner), "2\n")

    def test_a_worker_that_is_called_serial_1_lets_nobody_in(self):
        s = self.serve(clock="real", script='t := NewInput("n int").Table(); order := ""')
        busy = s.occupy("""NewPool("serial", 1).Execute(func() error { _ = t.Await(1, "300ms"); return nil }).Wait(); order += "a" """)
        self.assertEqual(s.eval('order += "b"; fmt.Print(order)'), "ab")
        list(busy)
