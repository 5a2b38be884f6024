package web

// AllPages joins the pages of a list. It asks for the first with the token "", and the last gives "" as the next token.
// If the service gives a token twice, the list would never end, and the result is errEndless.
func AllPages[T any](errEndless error, page func(token string) (items []T, next string, err error)) ([]T, error) {
	var all []T
	isUsed := map[string]bool{}
	for token := ""; !isUsed[token]; {
		isUsed[token] = true
		items, next, err := page(token)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if next == "" {
			return all, nil
		}
		token = next
	}
	return nil, errEndless
}
