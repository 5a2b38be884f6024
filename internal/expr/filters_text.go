package expr

// onText makes a function that converts its subject, taken as text.
func onText(name string, convert func(string) string) function {
	return function{name: name, signature: "s", run: func(c call) value { return str(convert(c.subject().text())) }}
}

func textFilters() []function {
	return []function{
		onText("lower", lower),
		onText("upper", upper),
		onText("capitalize", capitalize),
	}
}
