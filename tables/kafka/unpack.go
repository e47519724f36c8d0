package kafka

import (
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// The limits of a fetch count compressed bytes. These count what they grow to.
const (
	enoughUnpacked = 8 << 20   // of one fetch, whose other batches are fetched again
	mostUnpacked   = 100 << 20 // of one batch
)

// unpack gives the leading records of a fetch, and the offset from which to go on.
func (r *reader) unpack(p *partition, batches *kmsg.FetchResponseTopicPartition) (records []*kgo.Record, next int64, err error) {
	u := &unpacker{Decompressor: r.decompressor}
	fetched, next := kgo.ProcessFetchPartition(kgo.ProcessFetchPartitionOpts{
		Offset: p.next, IsolationLevel: kgo.ReadCommitted(), Topic: r.name, Partition: p.index,
	}, batches, u, nil)
	records, err = fetched.Records, fetched.Err
	if err == nil || errors.Is(err, errEnough) {
		return records, next, nil
	} else if len(records) > 0 { // the next fetch starts at the fault
		return records, records[len(records)-1].Offset + 1, nil
	} else if bad, ok := errors.AsType[*kgo.ErrDecompressTooLarge](err); ok {
		r.notice(fmt.Sprintf("offsets %d to %d of partition %d are left out, as their batch %s", max(bad.Offset, p.next), bad.NextOffset-1, p.index, u.fault))
		return nil, bad.NextOffset, nil
	}
	return nil, 0, err
}

var errEnough = errors.New("enough is unpacked")

// An unpacker decompresses the batches of one fetch.
type unpacker struct {
	kgo.Decompressor
	size  int
	fault string
}

// Decompress gives ErrMaxDecompress for any bad batch, as only for that error does
// the library say where the batch ends. Its checksum held, so no retry would mend it.
func (u *unpacker) Decompress(batch []byte, codec kgo.CompressionCodecType) ([]byte, error) {
	if u.size >= enoughUnpacked {
		return nil, errEnough
	}
	unpacked, err := u.Decompressor.Decompress(batch, codec)
	if err == nil {
		u.size += len(unpacked)
		return unpacked, nil
	}
	if u.fault = fmt.Sprint("cannot be decompressed: ", err); errors.Is(err, kgo.ErrMaxDecompress) {
		u.fault = fmt.Sprintf("decompresses to over %d MiB", mostUnpacked>>20)
	}
	return nil, kgo.ErrMaxDecompress
}
