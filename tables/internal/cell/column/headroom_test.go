package column

import "testing"

func TestTheFirstChangeAfterALoadMovesNoCells(t *testing.T) {
	const loaded = 4000
	load := (*Scratch)(nil).AllNull(Int, loaded)
	change := load.Slice(0, 1)
	for name, prepare := range map[string]func(*Store, int){"Grow": (*Store).Grow, "Reserve": (*Store).Reserve} {
		store := NewStore(Int, true)
		prepare(store, loaded)
		store.Write(Range(0, loaded), &load)
		before := store.Cells()
		store.Write(Range(loaded, loaded+1), &change)
		if after := store.Cells(); &after.Ints[0] != &before.Ints[0] || &after.Nulls[0] != &before.Nulls[0] {
			t.Errorf("after %s, the store was copied", name)
		}
	}

	var index Index
	index.ExpectChanges()
	index.Write(Range(0, loaded), Range(0, loaded))
	first := &index.slots[0]
	index.Write(Range(loaded, loaded+1), Range(7, 8))
	if &index.slots[0] != first || index.At(loaded) != 7 {
		t.Errorf("the index was copied, or maps its new slot to %d", index.At(loaded))
	}
}

func TestAStoreThatIsWrittenOnceHasNoHeadroom(t *testing.T) {
	const rows = 4000
	store := NewStore(Int, false)
	store.Reserve(rows)
	if got := cap(store.Cells().Ints); got != rows {
		t.Errorf("it has room for %d cells, and not %d", got, rows)
	}
}
