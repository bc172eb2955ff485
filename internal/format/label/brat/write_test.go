package brat

import "testing"

func TestAUsersTypesGetNamesThatBratAccepts(t *testing.T) {
	for kind, want := range map[string]string{
		"cell line": "cell_line", "DNA/RNA": "DNA_RNA", "dose (mg)": "dose__mg_", "maladie ge\u0301nétique": "maladie_genetique",
		"a:b;c": "a_b_c", "Hyponym-of": "Hyponym-of", "疾病": "疾病", " ": "Unknown",
	} {
		if got := typeName(kind); got != want {
			t.Errorf("%q is %q, not %q", kind, got, want)
		}
	}
}
