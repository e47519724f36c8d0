package session

import (
	"context"
	"go/types"
	"reflect"
	"slices"

	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host"
)

// A variable is a row of Variables. Only one that holds a table has the last three.
type variable struct {
	Name, Type string
	Rows       *int
	Live       *bool
	Memory     *string
}

// Variables gives a table of the script's variables, and then of its constants, functions and types, each by name.
func (s *Session) Variables(ctx context.Context) (list host.Table, err error) {
	err = s.serial.run(ctx, func(ctx context.Context) error {
		var rows []variable
		var held []*tables.Table
		if err := s.run(ctx, split.Piece{}, func() { rows, held = s.variables() }); err != nil {
			return err
		}
		for i, t := range held {
			if t == nil {
				continue
			}
			rows[i].Live = new(t.IsLive())
			if t.Err() != nil {
				rows[i].Type += " (failed)"
				continue
			}
			resident, disk, err := tables.Control(s.engine).Memory(ctx, tables.Inspect(t))
			if err != nil {
				return err
			}
			rows[i].Rows = new(t.Size())
			rows[i].Memory = new(memoryText(resident, disk))
		}
		list = tables.Inspect(s.engine.FromStructs(append(rows, s.declared()...)))
		return nil
	})
	return list, err
}

func memoryText(resident, disk int64) string {
	if disk == 0 {
		return host.ByteSize(resident)
	}
	return host.ByteSize(resident) + ", and " + host.ByteSize(disk) + " on disk"
}

// variables gives a row for each variable, and the table that it holds or nil. It needs the script's turn.
func (s *Session) variables() (rows []variable, held []*tables.Table) {
	s.eachVariable(func(obj *types.Var, value reflect.Value) {
		rows = append(rows, variable{Name: obj.Name(), Type: types.TypeString(obj.Type(), qualifier)})
		held = append(held, tableIn(value))
	})
	return rows, held
}

// declared gives a row for each constant, function and type.
func (s *Session) declared() []variable {
	s.scope.Lock()
	defer s.scope.Unlock()
	var constants, functions, typeNames []variable
	for _, name := range s.checker.Names() {
		switch obj := s.checker.Lookup(name).(type) {
		case *types.Const:
			constants = append(constants, variable{Name: name, Type: "const " + types.TypeString(types.Default(obj.Type()), qualifier)})
		case *types.Func:
			functions = append(functions, variable{Name: name, Type: types.TypeString(obj.Type(), qualifier)})
		case *types.TypeName:
			typeNames = append(typeNames, variable{Name: name, Type: "type " + definition(obj)})
		}
	}
	return slices.Concat(constants, functions, typeNames)
}

// definition spells what follows a type's name in its declaration.
func definition(obj *types.TypeName) string {
	if obj.IsAlias() {
		return "= " + types.TypeString(types.Unalias(obj.Type()), qualifier)
	}
	return types.TypeString(obj.Type().Underlying(), qualifier)
}

// eachVariable visits the script's variables by name. It needs the script's turn.
func (s *Session) eachVariable(visit func(obj *types.Var, value reflect.Value)) {
	s.scope.Lock()
	defer s.scope.Unlock()
	for _, name := range s.checker.Names() {
		obj, ok := s.checker.Lookup(name).(*types.Var)
		if !ok {
			continue
		}
		if value, ok := s.program.Value(obj); ok {
			visit(obj, value)
		}
	}
}

// qualifier leaves out the packages whose types a script names bare.
func qualifier(p *types.Package) string {
	if p.Name() == "main" || p.Path() == tablesPath || p.Path() == execPath {
		return ""
	}
	return p.Name()
}

func tableIn(value reflect.Value) *tables.Table {
	switch v := value.Interface().(type) {
	case *tables.Table:
		return v
	case *tables.Partitioned:
		if v != nil {
			return v.Table()
		}
	case *tables.Input:
		if v != nil {
			return v.Table()
		}
	}
	return nil
}
