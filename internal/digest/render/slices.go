package render

func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }
