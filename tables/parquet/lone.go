package parquet

import (
	"math"
	"math/rand/v2"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
)

// standsAlone reports whether a piece of byte strings is one chunk that is likely to need
// no hashing: it has a dictionary already, or is small and its writer made none.
func (p *piece) standsAlone() bool {
	const small = 4 << 20 // bytes
	if !tuning.Fast || len(p.chunks) != 1 {
		return false
	}
	return p.chunks[0].isCoded() || p.isPlainText() && p.unpackedSize() <= small
}

// readLoneStrings decodes a piece that standsAlone, and hashes its strings only if they repeat.
func (r *chunkReader) readLoneStrings() error {
	if err := r.readStrings(); err != nil {
		return err
	}
	if !r.chunk.isCoded() && seemToRepeat(&r.values) {
		shareCodes(&r.values)
	}
	return nil
}

// seemToRepeat looks at a sample of strings that each have their own code. If each
// string came twice, the sample would be expected to show eight repeats.
func seemToRepeat(v *column.Vector) bool {
	const mostRepeats = 1
	count := v.Dict.Len() - 1
	samples := 4 * int(math.Sqrt(float64(count)))
	random := rand.New(rand.NewPCG(1, 1))
	codeOf := make(map[string]uint32, samples)
	repeats := 0
	for range samples {
		code := 1 + random.Uint32N(uint32(count))
		text := v.Dict.At(code)
		if earlier, isSeen := codeOf[text]; isSeen && earlier != code {
			repeats++
		}
		if repeats > mostRepeats {
			return true
		}
		codeOf[text] = code
	}
	return false
}

// shareCodes gives v a dictionary in which equal strings have one code.
func shareCodes(v *column.Vector) {
	builder := column.NewDictBuilder()
	var batch [column.DictBatch]string
	for lo := 0; lo < v.N; lo += len(batch) {
		codes := v.Codes[lo:min(lo+len(batch), v.N)]
		for i, code := range codes {
			batch[i] = v.Dict.At(code)
		}
		builder.Codes(batch[:len(codes)], codes)
	}
	v.Dict = builder.Dict()
}
