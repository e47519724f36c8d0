package flight

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"
)

// requireToken refuses a call at its headers, before any message of it is read.
// Digests are compared, so that the time tells nothing even of the token's length.
func requireToken(token string) tap.ServerInHandle {
	want := sha256.Sum256([]byte(token))
	return func(ctx context.Context, call *tap.Info) (context.Context, error) {
		for _, header := range call.Header.Get("authorization") {
			scheme, offered, _ := strings.Cut(header, " ")
			got := sha256.Sum256([]byte(offered))
			matches := subtle.ConstantTimeCompare(got[:], want[:]) == 1
			if matches && offered != "" && strings.EqualFold(scheme, "Bearer") {
				return ctx, nil
			}
		}
		return ctx, status.Error(codes.Unauthenticated, `the token is wrong or missing; send the header "authorization: Bearer TOKEN"`)
	}
}
