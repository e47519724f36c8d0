//go:build unix

package endtoend

import (
	"syscall"
	"testing"
)

// interrupt enters a statement that blocks, and sends SIGINT once it has begun.
func (c *console) interrupt(blocked string) {
	c.t.Helper()
	c.press(`func() { fmt.Println(111 * 7); ` + blocked + " }()\r")
	c.await("777")
	must(c.t, c.Process.Signal(syscall.SIGINT))
	c.await("interrupted")
	c.await(prompt)
}

func TestSIGINTHarmsNothing(t *testing.T) {
	c := startConsole(t, t.TempDir())
	c.expect(`calls := 0; triple := func(x int) int { calls++; return 3 * x }`, "")
	c.expect(`in := NewInput("A int"); live := in.Table().Update("B = triple(A)"); in.Add(1); Tick()`, "")
	c.interrupt(`for {}`)
	c.expect(`triple(5); in.Add(2); Tick(); live.Get(0, "B"); live.Get(1, "B"); calls`, "15\n3\n6\n3\n")

	c.expect(`cat := exec.Command("cat"); to, _ := cat.StdinPipe(); from, _ := cat.StdoutPipe(); cat.Start()`, "")
	for _, blocked := range []string{
		`io.ReadAll(from)`, `cat.Wait()`, `Wait()`, `live.Await(9, "1h")`,
		`EmptyTable(2e9).Where("math.Erf(math.Gamma(i)) > 2")`,
		`bufio.NewReader(os.Stdin).ReadString('\n')`,
	} {
		c.interrupt(blocked)
	}
	c.expect(`to.Close(); in.Add(3); Tick(); live.Get(2, "B")`, "9\n")
	c.quit("\x04")
}
