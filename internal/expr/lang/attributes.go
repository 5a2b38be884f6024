package lang

import "tf-inventory/internal/expr/py"

// Attribute is Python's getattr: a method, or a property such as a date's year.
func (e *env) Attribute(owner py.Value, name string) (py.Value, bool) {
	f := e.Library.Methods().byKey[methodKey{owner.Kind, name}]
	switch {
	case f == nil, f.Only != py.FlavorPlain && f.Only != owner.Flavor:
		return py.None, false
	case f.isProperty:
		return f.Run(Call{env: e, function: f, Args: []py.Value{owner}}), true
	}
	return py.Value{Kind: py.KindMethod, Ref: &boundMethod{f, owner}}, true
}

// Subscript is Jinja's owner[key]: an item, or else an attribute. An undefined owner stays as it is.
func (e *env) Subscript(owner, key py.Value, missing *py.Error) py.Value {
	if owner.Kind == py.KindUndefined {
		return owner
	}
	if owner.IsUnknown() || key.HoldsUnknown() {
		key.RequireDefined()
		return py.Unknown
	}
	found, ok := py.Item(owner, key)
	if !ok && key.Kind == py.KindString {
		found, ok = e.Attribute(owner, key.Str)
	}
	isGap := found.Kind == py.KindUndefined && found.Reason() == py.ErrGap
	if (!ok || isGap) && owner.Document() != nil {
		detailed := *missing
		detailed.Miss = &py.Miss{Owner: owner, Key: key}
		return py.Undefined(&detailed)
	}
	if !ok {
		return py.Undefined(missing)
	}
	return found
}
