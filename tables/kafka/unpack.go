package kafka

import (
	"errors"
	"fmt"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"
)

// The limits of a fetch count compressed bytes. These count what they grow to.
const (
	// enoughUnpacked is the limit between two polls. Later batches are fetched again.
	// A fetch that is under way when a poll ends may unpack twice this.
	enoughUnpacked = 4 << 20
	mostUnpacked   = 100 << 20 // of one batch
)

var errEnoughUnpacked = errors.New("enough is unpacked")

// An unpacker decompresses batches until it has made enough, and again after a reset.
// The consumer calls it from a goroutine for each broker.
type unpacker struct {
	bounded kgo.Decompressor

	mu    sync.Mutex // guards the rest
	size  int        // made since the last reset
	fault string     // of the latest bad batch
}

// Decompress gives ErrMaxDecompress for any bad batch, as only for that error does the library
// say where the batch ends. The batch's checksum was right, so fetching it again would not help.
func (u *unpacker) Decompress(batch []byte, codec kgo.CompressionCodecType) ([]byte, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.size >= enoughUnpacked {
		return nil, errEnoughUnpacked
	}
	unpacked, err := u.bounded.Decompress(batch, codec)
	switch {
	case err == nil:
		u.size += len(unpacked)
		return unpacked, nil
	case errors.Is(err, kgo.ErrMaxDecompress):
		u.fault = fmt.Sprintf("decompresses to over %d MiB", mostUnpacked>>20)
	default:
		u.fault = fmt.Sprint("cannot be decompressed: ", err)
	}
	return nil, kgo.ErrMaxDecompress
}

func (u *unpacker) reset() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.size = 0
}

func (u *unpacker) latestFault() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.fault
}
