package tables_test

import (
	"os"
	"testing"
	"time"

	"github.com/weir/weir/tables"
)

func TestALateKeyReplacesAColumnOfOrigin(t *testing.T) {
	e, _ := manual(t)
	l := newLog(t, "a.jsonl", `{"n":1}`+"\n")
	followed := e.Follow(l.path, tables.Types("n int"))
	merged := e.Merge(followed, e.Follow(newLog(t, "b.jsonl", `{"n":4}`+"\n").path, tables.Types("n int")))
	fromA := followed.Where("hasSuffix(_file, 'a.jsonl') && _line > 0")
	for _, line := range []string{`{"n":2,"_file":"mine","_line":"x"}`, `{"n":3}`} {
		l.write(line + "\n")
		must(t, e.Tick())
	}
	const want = `{n:1,_file:null,_line:null} {n:2,_file:"mine",_line:"x"} {n:3,_file:null,_line:null}`
	wantTypedRows(t, e.Read(l.path), want)
	wantTypedRows(t, followed, want)
	wantTypedRows(t, fromA, want)
	wantTypedRows(t, merged, want+" {n:4,_file:null,_line:null}")
}

func TestALateKeyNamedLine(t *testing.T) {
	e, _ := manual(t)
	l := newLog(t, "a.log", "2024/01/02 03:04:05 INFO one\n2024/01/02 03:04:06 INFO two\n")
	followed := e.Follow(l.path)
	l.write("2024/01/02 03:04:07 INFO three Line=own\n")
	must(t, e.Tick())
	must(t, e.Tick())
	const want = `{Line:null} {Line:null} {Line:"own"}`
	wantTypedRows(t, e.Read(l.path).Select("Line"), want)
	wantTypedRows(t, followed.Select("Line"), want)
}

func TestOneFileOfAGlobHasItsOwnColumnOfOrigin(t *testing.T) {
	e, _ := manual(t)
	inDir(t, "a.jsonl", `{"n":"a"}`+"\n", "b.jsonl", `{"n":"b","_file":"mine"}`+"\n")
	const want = `{n:"a",_file:null} {n:"b",_file:"mine"}`
	wantTypedRows(t, e.Read("*.jsonl"), want)
	wantTypedRows(t, e.Follow("*.jsonl"), want)
}

func TestALateKeyOnTheRightDoesNotShowTheLeftsHiddenColumn(t *testing.T) {
	e, _ := manual(t)
	inDir(t, "left.jsonl", `{"ts":"2024-01-02T03:04:05Z","message":"left","k":"x"}`+"\n",
		"a.log", `{"time":"2024-01-02T03:04:05Z","@message":"right","k":"y"}`+"\n")
	joined := e.Read("left.jsonl").LookupJoin(e.Follow("*.log"), "k")
	must(t, os.WriteFile("b.log", []byte(`{"time":"2024-01-02T03:04:06Z","msg":"own","k":"x"}`+"\n"), 0o600))
	must(t, e.Tick())
	wantTypedRows(t, joined.Select("message", "msg"), `{message:"left",msg:"own"}`)
}

func TestMergedPartsGainTheKeysOfEachSource(t *testing.T) {
	e, _ := manual(t)
	logs := map[string]*logFile{}
	for _, name := range []string{"a", "b", "c"} {
		logs[name] = newLog(t, name+".jsonl", `{"id":"`+name+`"}`+"\n")
	}
	names := e.NewInput("name string key")
	must(t, names.Add("a"))
	must(t, names.Add("b"))
	must(t, e.Tick())
	var waiting []*tables.Table
	for _, name := range []string{"a", "b", "c"} {
		waiting = append(waiting, e.Follow(logs[name].path, tables.KeepLast(2)))
	}
	merged := names.Table().PartitionBy("name").Transform(func(*tables.Table) *tables.Table {
		next := waiting[0]
		waiting = waiting[1:]
		return next.Update("one = 1")
	}).Merge()
	sorted := merged.Sort("-id").Head(1)

	logs["b"].write(`{"id":"b2","code":7}` + "\n")
	must(t, e.Tick())
	wantTypedRows(t, merged, `{id:"a",code:null,one:1} {id:"b",code:null,one:1} {id:"b2",code:7,one:1}`)

	logs["a"].write(`{"id":"a2","code":8}` + "\n")
	logs["b"].write(`{"id":"b3"}` + "\n")
	logs["c"].write(`{"id":"c2","user":"u"}` + "\n")
	must(t, e.Tick())
	must(t, names.Add("c")) // with a key that came before the part did
	must(t, e.Tick())
	wantTypedRows(t, merged.Where("code > 0 || user != nil").Select("id", "code", "user"),
		`{id:"a2",code:8,user:null} {id:"b2",code:7,user:null} {id:"c2",code:null,user:"u"}`)
	wantTypedRows(t, sorted, `{id:"c2",code:null,user:"u",one:1}`)
}

func TestADanglingLinkInAGlobIsANotice(t *testing.T) {
	e, notices := manual(t)
	inDir(t, "a.csv", "n\n1\n")
	must(t, os.Symlink("gone", "b.csv"))
	const leftOut = "b.csv is left out: no such file"
	for _, path := range []string{"*.csv", "."} {
		wantTypedRows(t, e.Read(path), "{n:1}")
	}
	wantNotices(t, notices(), leftOut, leftOut)
	wantError(t, e.Read("b*.csv").Err(), "b.csv: no such file")
	wantError(t, e.Read("*.csv", tables.Strict()).Err(), "b.csv: no such file")
}

func TestGroupsTakeTheTypeThatAColumnOfNullsGets(t *testing.T) {
	e, notices := manual(t)
	l := newLog(t, "a.jsonl", `{"t":"2000-01-01T00:00:01Z","c":null,"k":"a"}`+"\n")
	followed := e.Follow(l.path)
	by := followed.By("c")
	results := map[string]*tables.Table{
		"Agg":            by.Agg("n = count()"),
		"CountBy":        followed.CountBy("c"),
		"SelectDistinct": followed.SelectDistinct("k", "c"),
		"Rollup":         by.Rollup("n = count()").Where("Level == 1"),
		"Pivot":          by.Pivot("k", "count()"),
		"Every":          by.Every("t", "1m").Agg("n = count()"),
		"Closed":         by.Every("t", "1m").Closed("1s").Agg("n = count()").Where("n > 0"),
		"Sessions":       by.Sessions("t", "1m").Agg("n = count()"),
		"Sort":           followed.CountBy("c").Sort("c"),
	}
	for _, c := range []string{"10", "9", "100"} {
		l.write(`{"t":"2000-01-01T00:00:01Z","c":` + c + `,"k":"a"}` + "\n")
		must(t, e.Tick())
	}
	must(t, e.Advance(2*time.Minute))
	for name, result := range results {
		t.Run(name, func(t *testing.T) {
			wantTypedRows(t, result.Select("c"), `{c:9} {c:10} {c:100} {c:null}`)
		})
	}
	wantNotices(t, notices())

	l.write(`{"t":"2000-01-01T00:02:01Z","c":9,"k":"b"}` + "\n") // a new column rewrites every row of the pivot
	must(t, e.Tick())
	wantTypedRows(t, results["Pivot"], `{c:9,a:1,b:1} {c:10,a:1,b:0} {c:100,a:1,b:0} {c:null,a:1,b:0}`)
}
