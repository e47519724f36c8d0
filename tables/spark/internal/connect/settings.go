package connect

import (
	"context"
	"math"

	"google.golang.org/protobuf/proto"
)

// settings gives what the translation counts on.
func settings() map[string]string {
	return map[string]string{
		"spark.sql.ansi.enabled":                                 "false",
		"spark.sql.decimalOperations.allowPrecisionLoss":         "false",
		"spark.sql.session.timeZone":                             "UTC",
		"spark.sql.analyzer.maxIterations":                       "10000",  // each nested query takes some
		"spark.sql.execution.topKSortFallbackThreshold":          "100000", // a larger LIMIT would be held in memory
		"spark.sql.sources.partitionColumnTypeInference.enabled": "false",  // or id=007 would be 7
		"spark.sql.parquet.outputTimestampType":                  "TIMESTAMP_MICROS",
		substitution:                                             "false",
	}
}

const substitution = "spark.sql.variable.substitute"

// These are the weights with which a call holds the lock on the settings.
const (
	shared    = 1
	exclusive = math.MaxInt64
)

// withOurSettings runs f while the session has the settings that the translation counts on.
func (s *Session) withOurSettings(ctx context.Context, f func() error) error {
	return s.withSettings(ctx, s.ours, shared, f)
}

// withTheirSettings runs f while the session has the cluster's own settings.
func (s *Session) withTheirSettings(ctx context.Context, f func() error) error {
	return s.withSettings(ctx, s.theirs, exclusive, f)
}

// withSettings sends the values each time. Otherwise a call that was cut short, or
// a user's SET, could leave others.
func (s *Session) withSettings(ctx context.Context, values map[string]string, weight int64, f func() error) error {
	if err := s.settingsLock.Acquire(ctx, weight); err != nil {
		return context.Cause(ctx)
	}
	defer s.settingsLock.Release(weight)
	var pairs []object
	for key, value := range values {
		pairs = append(pairs, object{"key": key, "value": value})
	}
	if _, err := s.configure(ctx, object{"set": object{"pairs": pairs}}); err != nil {
		return err
	}
	return f()
}

func (s *Session) configure(ctx context.Context, operation object) (proto.Message, error) {
	response, err := s.callConfig(ctx, operation)
	return response, s.explain(ctx, err)
}

func (s *Session) callConfig(ctx context.Context, operation object) (proto.Message, error) {
	ctx, cancel := context.WithTimeout(ctx, s.answerTimeout)
	defer cancel()
	return s.call(ctx, "Config", object{"operation": operation})
}
