package postgres

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// statesZone reports whether the user has given the connection a time zone, in
// the address or a PG variable.
func statesZone(config *pgconn.Config) bool {
	for name, value := range config.RuntimeParams {
		inOptions := name == "options" && strings.Contains(strings.ToLower(value), "timezone=")
		if inOptions || strings.EqualFold(name, "timezone") {
			return true
		}
	}
	return false
}

// setZone gives the transaction a time zone, so that the server cuts days and
// reads times where the engine does.
func setZone(ctx context.Context, conn *pgconn.PgConn, zone *time.Location) error {
	const invalidValue = "22023"
	if name := zoneName(zone); name != "" {
		err := conn.Exec(ctx, "SAVEPOINT zone; "+setZoneSQL(name)+"; RELEASE SAVEPOINT zone").Close()
		refusal, refused := errors.AsType[*pgconn.PgError](err)
		if !refused || refusal.Code != invalidValue {
			return err
		}
		// The server may know the zone by an older name.
		if err := conn.Exec(ctx, "ROLLBACK TO SAVEPOINT zone").Close(); err != nil {
			return err
		}
	}
	name, err := findZone(ctx, conn, zone)
	if err != nil {
		return err
	}
	return conn.Exec(ctx, setZoneSQL(name)).Close()
}

func setZoneSQL(name string) string {
	return "SET LOCAL TimeZone = '" + strings.ReplaceAll(name, "'", "''") + "'"
}

// zoneName gives what the server is likely to call a zone, or "" if it has no
// such name, as the machine's own zone may not.
func zoneName(zone *time.Location) string {
	now := time.Now().In(zone)
	start, end := now.ZoneBounds()
	isFixed := start.IsZero() && end.IsZero()
	if isFixed {
		_, offset := now.Zone()
		return fixedZoneName(offset)
	}
	name := zone.String()
	_, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return ""
	}
	return name
}

// fixedZoneName spells seconds east of UTC as POSIX does, which counts westwards.
func fixedZoneName(offset int) string {
	size := time.Time{}.Add((time.Duration(offset) * time.Second).Abs())
	switch {
	case offset > 0:
		return size.Format("<+1504>-15:04:05")
	case offset < 0:
		return size.Format("<-1504>+15:04:05")
	}
	return "UTC"
}

// matchingZone gives the server's zone that has the given offsets from $3 on, and
// most of those before. A name with no slash could be taken for an abbreviation.
const matchingZone = `
WITH sample AS (
	SELECT instant, to_timestamp(instant) AS utc, to_timestamp(instant + shift) AT TIME ZONE 'UTC' AS clock
	FROM unnest($1::bigint[], $2::bigint[]) AS given (instant, shift)
)
SELECT name FROM pg_timezone_names
WHERE name LIKE '%/%' AND name NOT LIKE 'posix/%'
	AND (SELECT true FROM sample WHERE instant >= $3::bigint AND utc AT TIME ZONE name <> clock LIMIT 1) IS NULL
ORDER BY (SELECT count(*) FROM sample WHERE utc AT TIME ZONE name <> clock), name
LIMIT 1`

// findZone asks the server for a zone that has changed its clocks as this one has.
func findZone(ctx context.Context, conn *pgconn.PgConn, zone *time.Location) (string, error) {
	now := time.Now()
	var instants, offsets []string
	for _, t := range sampleInstants(zone, now.AddDate(1, 0, 0)) {
		_, offset := t.Zone()
		instants = append(instants, strconv.FormatInt(t.Unix(), 10))
		offsets = append(offsets, strconv.Itoa(offset))
	}
	params := [][]byte{
		fmt.Appendf(nil, "{%s}", strings.Join(instants, ",")),
		fmt.Appendf(nil, "{%s}", strings.Join(offsets, ",")),
		strconv.AppendInt(nil, now.AddDate(-10, 0, 0).Unix(), 10),
	}
	found := conn.ExecParams(ctx, matchingZone, params, nil, nil, nil).Read()
	if found.Err != nil {
		return "", found.Err
	}
	if len(found.Rows) == 0 {
		return "", errors.New("the server has no zone with the same rules; name one in the address, as in ?timezone=UTC")
	}
	return string(found.Rows[0][0]), nil
}

// sampleInstants gives times from 1900 on: both sides of each change of zone's
// clocks, and two a year where there is none.
func sampleInstants(zone *time.Location, until time.Time) (instants []time.Time) {
	for t := time.Date(1900, time.January, 1, 0, 0, 0, 0, zone); t.Before(until); {
		instants = append(instants, t)
		next := t.AddDate(0, 6, 0)
		_, change := t.ZoneBounds()
		if change.After(t) && !change.After(next) {
			instants = append(instants, change.Add(-time.Second))
			next = change
		}
		t = next
	}
	return instants
}
