package memo

import (
	"strings"
	"testing"
)

func TestAListIsPreparedAgainOnlyWhenItChanges(t *testing.T) {
	calls := 0
	join := Last(func(list []string) string {
		calls += len(list)
		return strings.Join(list, "+")
	})
	list := []string{"a", "b"}
	got := []string{join(list), join(nil), join([]string{"a", "b"})}
	list[1] = "c" // the caller may reuse its slice
	got = append(got, join(list))
	if all := strings.Join(got, " "); all != "a+b  a+b a+c" || calls != 4 {
		t.Errorf("got %q, with %d entries prepared", all, calls)
	}
}
