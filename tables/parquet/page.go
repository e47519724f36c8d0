package parquet

import "github.com/parquet-go/parquet-go/format"

// A page is a header whose sizes have been checked.
type page struct {
	kind     format.PageType
	encoding format.Encoding
	count    int   // of values, nulls included
	at       int64 // where its bytes start in the file
	length   int   // as it is stored
	size     int   // once unpacked
	codec    format.CompressionCodec
	crc      uint32 // 0 if there is none
	words    bool   // its values are plain, and of eight bytes

	repBytes, defBytes       int             // in version 2, the levels are not compressed
	repEncoding, defEncoding format.Encoding // in version 1
}

// oldDictionary is PLAIN_DICTIONARY, the first writers' name for RLE_DICTIONARY.
const oldDictionary format.Encoding = 2

// isCoded reports whether the page has indexes into a dictionary.
func (p *page) isCoded() bool {
	return p.encoding == format.RLEDictionary || p.encoding == oldDictionary
}

func (p *page) end() int64 { return p.at + int64(p.length) }

// A pageWalk is a place among the pages of a column chunk.
type pageWalk struct {
	meta *chunkMetadata
	at   int64
	left int64 // entries
}

func newPageWalk(meta *chunkMetadata) pageWalk {
	return pageWalk{meta: meta, at: meta.start(), left: meta.NumValues}
}

// next gives the next page. After an error the walk has not moved.
func (w *pageWalk) next(file *window, l *leaf, b *budget) (*page, error) {
	if w.at < int64(len(magic)) || w.at >= file.size {
		return nil, damaged("a page is outside the file")
	}
	p, err := readPage(file, w.at, w.meta)
	if err != nil {
		return nil, err
	}
	entries := int64(p.count)
	if p.kind == format.DictionaryPage {
		entries = 0
	}
	switch {
	case entries > w.left:
		return nil, damaged("the pages have more values than the footer says")
	case p.kind == format.DictionaryPage && p.count/8 > p.size:
		return nil, damaged("a dictionary claims more values than it has bytes for")
	}
	entryBytes := flatBytes + boxedBytes*int64(l.rep)
	if err := b.spend(1, int64(p.count)*entryBytes+int64(p.size)+pageBytes); err != nil {
		return nil, err
	}
	w.at = p.end()
	w.left -= entries
	return p, nil
}

// listPages gives all the pages of a column chunk, whole.
func listPages(file *window, l *leaf, meta *chunkMetadata, b *budget) (parts []part, err error) {
	for walk := newPageWalk(meta); walk.left > 0; {
		p, err := walk.next(file, l, b)
		if err != nil {
			return nil, err
		}
		whole := part{page: p}
		if p.kind != format.DictionaryPage {
			whole.to = p.count
		}
		parts = append(parts, whole)
	}
	return parts, nil
}

// readPage reads the header at an offset. Only reading it shows how long it is.
func readPage(file *window, at int64, meta *chunkMetadata) (*page, error) {
	const shortest, usual, longest = 8, 256, 16 << 20
	left := file.size - at
	for want := min(max(meta.end()-at, shortest), usual); ; {
		data, err := file.from(at, int(min(want, left)))
		if err != nil {
			return nil, err
		}
		var h format.PageHeader
		n, err := unmarshal(data, &h)
		if err != nil && int64(len(data)) < min(left, longest) {
			want = 4 * int64(len(data))
			continue
		}
		if err != nil || h.CompressedPageSize < 0 || int64(n)+int64(h.CompressedPageSize) > left {
			return nil, damaged("a page's header cannot be read")
		}
		return newPage(&h, at+int64(n), meta)
	}
}

func newPage(h *format.PageHeader, at int64, meta *chunkMetadata) (*page, error) {
	p := &page{kind: h.Type, at: at, length: int(h.CompressedPageSize), size: int(h.UncompressedPageSize), codec: meta.Codec, crc: uint32(h.CRC)}
	switch {
	case h.Type == format.DataPage && h.DataPageHeader.Valid:
		v1 := &h.DataPageHeader.V
		p.count = int(v1.NumValues)
		p.encoding = v1.Encoding
		p.repEncoding = v1.RepetitionLevelEncoding
		p.defEncoding = v1.DefinitionLevelEncoding
	case h.Type == format.DataPageV2 && h.DataPageHeaderV2.Valid:
		v2 := &h.DataPageHeaderV2.V
		p.count = int(v2.NumValues)
		p.encoding = v2.Encoding
		p.repBytes = int(v2.RepetitionLevelsByteLength)
		p.defBytes = int(v2.DefinitionLevelsByteLength)
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			p.codec = format.Uncompressed
		}
	case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
		p.count = int(h.DictionaryPageHeader.V.NumValues)
		p.encoding = format.Plain
	default:
		return nil, damaged("a page is of an unknown kind")
	}
	if min(p.count, p.repBytes, p.defBytes) < 0 || p.repBytes+p.defBytes > min(p.size, p.length) {
		return nil, damaged("a page claims an impossible size")
	}
	p.words = p.encoding == format.Plain && (meta.Type == format.Int64 || meta.Type == format.Double)
	return p, nil
}
