package parquet

import (
	"errors"
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
)

// Contents are what a file's footer says, checked.
type contents struct {
	*footer
	leaves  []*leaf
	columns []*node
	fields  []column.Field // one for each column
	rows    int
	notices []string
}

func readContents(job codec.Job, file *window, b *budget) (*contents, error) {
	if err := job.RefuseText("Parquet"); err != nil {
		return nil, err
	}
	meta, err := readFooter(file)
	if err != nil {
		return nil, err
	}
	root, err := parseSchema(meta.Schema)
	if err != nil {
		return nil, err
	}
	c := &contents{footer: meta, leaves: root.leaves}
	if !applyArrowSchema(meta.KeyValues, c.leaves) {
		c.notices = append(c.notices, "its Arrow schema cannot be read, so any durations are ints")
	}
	if err := markVariants(root, meta.KeyValues); err != nil {
		return nil, err
	}
	markAbsent(root, meta.KeyValues)
	c.columns = root.columns()
	if err := c.name(job, b); err != nil {
		return nil, err
	}
	return c, c.countRows()
}

// name makes a field for each column, and tells the leaves what Types wants of it.
func (c *contents) name(job codec.Job, b *budget) error {
	paths := make([]string, len(c.columns))
	for i, n := range c.columns {
		paths[i] = n.path()
		if err := b.spend(int64(len(paths[i])), 8); err != nil {
			return err
		}
	}
	c.fields = make([]column.Field, len(c.columns))
	for i, name := range distinct(paths) {
		c.fields[i].Name = name
		for _, l := range c.columns[i].leaves {
			l.column = name
		}
	}
	for _, d := range job.Typing.Types {
		if i, err := column.Find(c.fields, d.Name); err == nil {
			for _, l := range c.columns[i].leaves {
				l.asText = d.Type == column.String
			}
		}
	}
	return nil
}

// countRows also checks each row group against the schema.
func (c *contents) countRows() error {
	for _, g := range c.RowGroups {
		switch {
		case g.NumRows < 0 || len(g.Columns) != len(c.leaves):
			return damaged("a row group does not match the schema")
		case g.NumRows > int64(column.MaxRows-c.rows):
			return fmt.Errorf("the file claims more rows than the limit of %d", column.MaxRows)
		}
		c.rows += int(g.NumRows)
		for _, l := range c.leaves {
			if err := checkChunk(l, &g.Columns[l.index], g.NumRows); err != nil {
				return inColumn(l.column, err)
			}
		}
	}
	if len(c.leaves) == 0 {
		c.rows = 0
	}
	return nil
}

func checkChunk(l *leaf, c *columnChunk, rows int64) error {
	meta := &c.MetaData
	switch {
	case c.CryptoMetadata.Value != nil:
		return errEncrypted
	case c.FilePath != "":
		return errors.New("its values are in other files: read those")
	case meta.Type != l.Type.V:
		return damaged("a row group does not match the schema")
	case meta.NumValues < rows || l.rep == 0 && meta.NumValues != rows:
		return damaged("it has %d values for %d rows", meta.NumValues, rows)
	}
	return nil
}

// chunkOf gives what the footer says of a leaf in a row group.
func (c *contents) chunkOf(l *leaf, group int) *chunkMetadata {
	return &c.RowGroups[group].Columns[l.index].MetaData
}
