package lang

import "tf-inventory/internal/expr/py"

// StorableResult returns what Ansible keeps of a result: omit is dropped from lists and maps,
// and anything that a variable cannot hold is a failure.
func StorableResult(v py.Value) py.Value {
	switch v.Kind {
	case py.KindUndefined, py.KindBlank:
		panic(v.Reason())
	case py.KindMethod:
		name := v.Ref.(*boundMethod).function.Name
		panic(py.Errorf(
			"the result is the method %[1]s; call it with %[1]s(), or write ['%[1]s'] for a key of that name", name))
	case py.KindRange:
		panic(py.Errorf("the result is a range; add `| list`"))
	case py.KindDuration:
		panic(py.Errorf("the result is a duration; use its .days or .total_seconds()"))
	case py.KindList, py.KindTuple, py.KindMap:
		if v.IsRawJSON() || v.Document() != nil {
			return v.RequireAllDefined()
		}
		from, kept := v.Content(), &py.Collection{}
		for i, item := range from.Items {
			switch {
			case item.Kind == py.KindOmit:
			case v.Kind == py.KindMap:
				kept.Set(StorableResult(from.Keys[i]), StorableResult(item))
			default:
				kept.Items = append(kept.Items, StorableResult(item))
			}
		}
		if v.Kind == py.KindMap {
			return kept.ToValue(py.KindMap)
		}
		return kept.ToValue(py.KindList)
	}
	return v
}
