package secret

import (
	"cmp"
	"testing"
)

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		`ReadSQL("postgres://ann:pw@db/x", "select 'a@b'")`: `ReadSQL("postgres://ann:xxxxx@db/x", "select 'a@b'")`,
		`"postgres://ann:p@ss/w\"o rd@db"`:                  `"postgres://ann:xxxxx@db"`,
		"`kafka+tls://:123@a:9092,b:9092/t`":                "`kafka+tls://:xxxxx@a:9092,b:9092/t`",
		`"postgres://db/x?user=ann&password=pw&sslmode=a"`:  `"postgres://db/x?user=ann&password=xxxxx&sslmode=a"`,
		`"nats://s3cret@host:4222/a"`:                       `"nats://xxxxx@host:4222/a"`,
		`"sc://host:15002/;token=abc;use_ssl=true"`:         `"sc://host:15002/;token=xxxxx;use_ssl=true"`,
		`os.Setenv("WEIR_TOKEN", "a\"b"); x := "y"`:         `os.Setenv("WEIR_TOKEN", "xxxxx"); x := "y"`,
		`http://a:80/x and postgres://u:pw@b`:               `http://a:80/x and postgres://u:xxxxx@b`,
		`http://host:8080/users/ann@example.com`:            "",
		`cannot reach nats://host:4222: ask ops@example`:    "",
		`postgres://ann@db/x`:                               "",
		`os.Setenv("PGPASSWORD", password)`:                 "",
	} {
		if got, want := Redact(text), cmp.Or(want, text); got != want {
			t.Errorf("Redact(%s) is %s, want %s", text, got, want)
		}
	}
}
