package state

import (
	"cmp"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A File holds what is written to it in the state folder, and adds that to the end of an
// output once a checkpoint has it. Bytes go through these stages:
//
//  1. Write puts them in a blob.
//  2. accept counts them, once a step has written all its rows.
//  3. stage makes them durable, for the checkpoint that names the blob.
//  4. release appends them to the output, after that checkpoint is saved.
type File struct {
	folder *folder
	out    *os.File
	// written is called after the output has grown.
	written  func()
	unsynced bool // out may have bytes that are not durable

	held     *os.File // the blob's file; nil if there are no bytes
	all      Blob     // describes all of held
	accepted Blob     // describes its start, as far as whole steps wrote it
}

// A fileEnd is enough of an output to know it again.
type fileEnd struct {
	Size        int64
	First, Last uint32 // the sums of the bytes at each end
}

func endOf(file *os.File, size int64) (fileEnd, error) {
	const summedBytes = 4 << 10
	block := make([]byte, min(size, summedBytes))
	end := fileEnd{Size: size}
	_, firstErr := file.ReadAt(block, 0)
	end.First = crc32.ChecksumIEEE(block)
	_, lastErr := file.ReadAt(block, size-int64(len(block)))
	end.Last = crc32.ChecksumIEEE(block)
	return end, cmp.Or(firstErr, lastErr)
}

// Use makes the regular file at path the output, and has written called whenever that has
// grown. No bytes may be held for an earlier output.
func (f *File) Use(path string, written func()) error {
	out, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if f.out != nil {
		err = cmp.Or(f.out.Sync(), f.out.Close())
	}
	_ = syncFolder(filepath.Dir(path)) // for a new file's name; the folder may not be readable
	f.out = out
	f.written = written
	f.unsynced = true
	return err
}

// Holds reports whether some bytes have yet to reach the output.
func (f *File) Holds() bool { return f.held != nil }

// Write implements io.Writer.
func (f *File) Write(b []byte) (n int, err error) {
	if len(b) == 0 {
		return 0, nil
	}
	if f.held == nil {
		f.held, f.all, err = f.folder.createBlob()
		if err != nil {
			return 0, err
		}
	}
	n, err = f.held.Write(b)
	f.all.Size += int64(n)
	f.all.Sum = crc32.Update(f.all.Sum, crc32.IEEETable, b[:n])
	return n, err
}

// accept counts all that has been written as whole rows.
func (f *File) accept() { f.accepted = f.all }

// stage makes the output and the accepted bytes durable, and describes both. The end is nil
// if the output has been moved away and has nothing pending, so that any file may take its place.
func (f *File) stage() (_ *fileEnd, pending *Blob, _ error) {
	if f.unsynced {
		if err := f.out.Sync(); err != nil {
			return nil, nil, err
		}
		f.unsynced = false
	}
	info, err := f.out.Stat()
	if err != nil {
		return nil, nil, err
	}
	end, err := endOf(f.out, info.Size())
	if err != nil {
		return nil, nil, err
	}
	if f.accepted.Size > 0 {
		if err := f.held.Truncate(f.accepted.Size); err != nil {
			return nil, nil, err
		}
		return &end, new(f.accepted), f.held.Sync()
	}
	if !isAt(f.out.Name(), info) {
		return nil, nil, nil
	}
	return &end, nil, nil
}

// isAt reports whether a path still leads to a file.
func isAt(path string, file fs.FileInfo) bool {
	found, err := os.Stat(path)
	return err == nil && os.SameFile(found, file)
}

// release appends to the output what was staged.
func (f *File) release() error {
	if f.accepted.Size == 0 {
		return nil
	}
	err := appendAll(f.out, io.NewSectionReader(f.held, 0, f.accepted.Size))
	err = cmp.Or(err, f.held.Close())
	f.held = nil
	f.all = Blob{}
	f.accepted = Blob{}
	f.unsynced = true
	f.written()
	return err
}

func appendAll(out *os.File, from *io.SectionReader) error {
	const blockBytes = 1 << 20
	buffer := make([]byte, min(from.Size()+1, blockBytes))
	writer := struct{ io.Writer }{out} // hides ReadFrom, which would use a small buffer of its own
	_, err := io.CopyBuffer(writer, from, buffer)
	return err
}

func (f *File) close() (err error) {
	if f.held != nil {
		err = f.held.Close()
	}
	if f.out != nil {
		err = cmp.Or(err, f.out.Close())
	}
	return err
}
