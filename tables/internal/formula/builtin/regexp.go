package builtin

import (
	"fmt"
	"regexp"

	"github.com/weir/weir/tables/internal/cell/column"
)

func pattern(settings []column.Vector) (*regexp.Regexp, error) {
	re, err := regexp.Compile(settings[0].Str(0))
	if err != nil {
		return nil, &SettingError{1, err}
	}
	return re, nil
}

func matches(_ *Site, settings []column.Vector) (Kernel, error) {
	re, err := pattern(settings)
	if err != nil {
		return nil, err
	}
	required := literalsOf(re)
	return func(b *Batch) error {
		for i := range b.Out.Bools {
			b.Out.Bools[i] = !b.Out.IsNull(i) && required.areIn(b.Str(0, i)) && re.MatchString(b.Str(0, i))
		}
		return nil
	}, nil
}

func replaceRegexp(_ *Site, settings []column.Vector) (Kernel, error) {
	re, err := pattern(settings)
	return func(b *Batch) error {
		for i := range b.Out.Strs {
			if b.Out.IsNull(i) {
				continue
			}
			s := b.Str(0, i)
			with := b.Str(2, i)
			const copies = 3 // a buffer as it grows, and the string made of it
			err := b.S.Allocate(copies*expandedSize(re, s, with), func() { b.Out.Strs[i] = re.ReplaceAllString(s, with) })
			if err != nil {
				return err
			}
		}
		return nil
	}, err
}

func extracts() []Op {
	return []Op{
		made(extract, tString, tString, tString).set(1),
		made(extract, tString, tString, tString, tInt).set(1, 2),
		made(extract, tString, tString, tString, tString).set(1, 2),
	}
}

func extract(_ *Site, settings []column.Vector) (Kernel, error) {
	re, err := pattern(settings)
	if err != nil {
		return nil, err
	}
	group := int64(min(re.NumSubexp(), 1))
	if len(settings) > 1 {
		given := &settings[1]
		if given.Type == tString {
			group = int64(re.SubexpIndex(given.Str(0)))
		} else {
			group = given.Ints[0]
		}
		if group < 0 || group > int64(re.NumSubexp()) {
			return nil, &SettingError{2, fmt.Errorf("the pattern has no group %#v", given.Value(0, nil))}
		}
	}
	return func(b *Batch) error {
		for i := range b.N {
			if b.Out.IsNull(i) {
				continue
			}
			s := b.Str(0, i)
			if at := re.FindStringSubmatchIndex(s); at != nil && at[2*group] >= 0 {
				b.Out.Strs[i] = s[at[2*group]:at[2*group+1]]
			} else {
				b.SetNull(i)
			}
		}
		return nil
	}, nil
}
